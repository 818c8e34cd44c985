# For the scripts beside this file, after common.sh: build every module for another platform, with
# this machine's Python and Cython and that platform's headers. Needs micromamba.
version=$(python3 -c "import sysconfig; print(sysconfig.get_python_version())")

# fetch_python CONDA_PLATFORM PIP_ARGUMENTS...: that platform's Python and some wheels for it.
fetch_python() {
    CONDA_OVERRIDE_GLIBC=2.28 CONDA_OVERRIDE_OSX=14 micromamba create --quiet --yes \
        --prefix "$work/$1" --platform "$1" --channel conda-forge "python=$version"
    "$python" -m pip install --quiet --only-binary :all: --upgrade \
        --target "$work/$1/lib/python$version/site-packages" "${@:2}"
}

# cross_build CONDA_PLATFORM PYTHON_PLATFORM SUFFIX: in place, with CC and LDSHARED.
cross_build() {
    local numpy=$work/$1/lib/python$version/site-packages/numpy/_core/include
    CFLAGS="-fPIC -fwrapv -DNDEBUG -I$work/$1/include/python$version -I$numpy ${CFLAGS:-}" \
        _PYTHON_HOST_PLATFORM=$2 SETUPTOOLS_EXT_SUFFIX=.cpython-${version/./}-$3.so \
        "$python" setup.py --quiet build_ext --inplace
}
