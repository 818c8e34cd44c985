#!/usr/bin/env bash
# Build a manylinux wheel from the sdist, with conda-forge's GCC and glibc 2.28 in place of the
# release's container. Install it and a git URL outside the checkout, and run the demo with each.
# Needs micromamba and readelf.
checkout=$(cd "$(dirname "$0")/.." && pwd)
source "$checkout/checks/common.sh"

machine=$(uname -m)
conda=linux-${machine/x86_64/64}
make_venv build auditwheel patchelf
micromamba create --quiet --yes --prefix "$work/gcc" --channel conda-forge \
    "gcc_impl_$conda=14" "sysroot_$conda=2.28"
# That compiler adds a search path of its own, as the container's does not.
sed -i 's/%{!static:-rpath [^}]*}//' "$work"/gcc/lib/gcc/*/*/specs
CC=$work/gcc/bin/$machine-conda-linux-gnu-gcc "$python" -m build --outdir "$work/dist" . \
    >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
PATH=$work/venv/bin:$PATH auditwheel repair --plat "manylinux_2_28_$machine" --only-plat \
    --wheel-dir "$work/wheels" "$work"/dist/*.whl

demo() {
    local home=$work/$1
    python3 -m venv "$home"
    "$home/bin/python" -m pip install --quiet --only-binary numpy,pandas,capstone,msgspec "$2" scipy
    if find "$home"/lib/*/site-packages/whichloop -name '*.so' -exec readelf --dynamic {} + |
        grep -E 'RPATH|RUNPATH'; then
        exit 1
    fi
    cp examples/survey.py "$home"
    (cd "$home" && bin/python survey.py && bin/whichloop --version) | tee "$home/output"
    grep --quiet "Total OP Time" "$home/output"
}
# No compiler may be needed.
CC=false demo from-wheel "$work"/wheels/*.whl
demo from-git "git+file://$checkout"
