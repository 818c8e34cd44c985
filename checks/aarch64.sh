#!/usr/bin/env bash
# Cross-compile for Linux on aarch64, and run the recorder's and kernels' tests under qemu-user.
# Needs micromamba, aarch64-linux-gnu-gcc and qemu-aarch64. Arguments go to pytest.
source "$(dirname "$0")/common.sh"

CONDA_OVERRIDE_GLIBC=2.28 micromamba create --quiet --yes --prefix "$work/env" \
    --platform linux-aarch64 --channel conda-forge python=3.13 numpy
# The emulated Python starts others, so its executable has to be one that this machine can run.
python=$work/env/bin/emulated-python
cat >"$python" <<END
#!/bin/sh
exec qemu-aarch64 -L /usr/aarch64-linux-gnu -0 "$python" "$work/env/bin/python3.13" "\$@"
END
chmod +x "$python"
python3 -m pip install --quiet --target "$work/packages" --python-version 3.13 --only-binary :all: \
    --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    setuptools pytest hypothesis mpmath scipy pandas tabulate threadpoolctl pyelftools \
    platformdirs msgspec jinja2 cython

export PYTHONPATH=$work/packages:$PWD/profiler
CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared" CFLAGS=-O2 \
    "$python" setup.py --quiet build_ext --inplace
[ $# -gt 0 ] || set -- tests/record/test_{ufuncs,ops,sites,tracing}.py tests/kernels \
    -k "not python_does_not_know"
"$python" -m pytest "$@"
