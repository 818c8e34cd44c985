"""Where installed packages are, as against the user's own code."""

import os
import site
import sys


def installed_folders() -> list[str]:
    """Those on `sys.path`, in its order."""
    standard = {*site.getsitepackages(), site.getusersitepackages()}
    folders = [os.path.abspath(each) for each in sys.path if isinstance(each, str)]
    return [f for f in folders if f in standard or f.endswith(("site-packages", "dist-packages"))]
