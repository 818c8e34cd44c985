"""Describe the machine and libraries that this process runs on."""

import os
import platform

import numpy as np
from numpy._core import _multiarray_umath
from threadpoolctl import threadpool_info

from whichloop import __version__
from whichloop.model.data import Machine

_BLAS_FIELDS = ("internal_api", "version", "architecture", "num_threads", "threading_layer")


def this_machine() -> Machine:
    enabled = [
        name
        for name in _multiarray_umath.__cpu_dispatch__
        if _multiarray_umath.__cpu_features__.get(name)
    ]
    libraries = [each for each in threadpool_info() if each["user_api"] == "blas"]
    return Machine(
        python=platform.python_version(),
        numpy=np.__version__,
        whichloop=__version__,
        platform=f"{platform.system()} {platform.release()}",
        cpu=platform.machine(),
        cores=len(os.sched_getaffinity(0))
        if hasattr(os, "sched_getaffinity")
        else os.cpu_count() or 1,
        target=enabled[-1] if enabled else "baseline",
        blas=[
            {name: each.get(name) for name in _BLAS_FIELDS}
            | {"library": os.path.basename(each["filepath"])}
            for each in libraries
        ],
    )
