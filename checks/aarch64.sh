#!/usr/bin/env bash
# Cross-compile for Linux on aarch64, and run tests under qemu-user, on a CPU with 256-bit SVE.
# Needs micromamba, aarch64-linux-gnu-gcc and qemu-aarch64. Arguments go to pytest.
source "$(dirname "$0")/common.sh"
source checks/cross.sh

make_venv -r <(requirements build-system requires)
fetch_python linux-aarch64 --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    -r <(requirements project dependencies) pytest hypothesis mpmath scipy
export CC=aarch64-linux-gnu-gcc
LDSHARED="$CC -shared" cross_build linux-aarch64 linux-aarch64 aarch64-linux-gnu
$CC -O2 -shared -fPIC checks/qemu_memory.c -o "$work/qemu_memory.so"

# The emulated Python starts others, so its executable has to be one that this machine can run.
emulated=$work/linux-aarch64/bin/emulated-python
cat >"$emulated" <<END
#!/bin/sh
exec qemu-aarch64 -cpu max,sve-default-vector-length=32 -L /usr/aarch64-linux-gnu \
    -E LD_PRELOAD="$work/qemu_memory.so" -0 "$emulated" "$work/linux-aarch64/bin/python$version" "\$@"
END
chmod +x "$emulated"
[ $# -gt 0 ] || set -- tests/{native,kernels} tests/frontends/test_{features,accelerate}.py \
    tests/record/test_{ufuncs,ops,sites,tracing}.py -k "not python_does_not_know"
PYTHONPATH=$PWD/profiler "$emulated" -m pytest "$@"
