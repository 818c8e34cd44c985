#!/usr/bin/env bash
# Cross-compile and link every module for macOS on arm64 and x86-64, with the ziglang package's
# Clang. Nothing is run. Needs micromamba.
source "$(dirname "$0")/common.sh"
source checks/cross.sh

make_venv -r <(requirements build-system requires) ziglang
for target in osx-arm64:arm64:aarch64:neon osx-64:x86_64:x86_64:x86_v4; do
    IFS=: read -r conda machine cpu widest <<<"$target"
    fetch_python "$conda" --platform "macosx_14_0_$machine" numpy
    export CC="$python -m ziglang cc -target $cpu-macos.11.0"
    # A real build leaves Python's symbols open. Here every symbol must be Python's or the system's.
    LDSHARED="$CC -shared $work/$conda/lib/libpython$version.dylib" \
        CFLAGS=-Werror=implicit-function-declaration \
        cross_build "$conda" "macosx-11.0-$machine" darwin
    ls profiler/whichloop/kernels/_"$widest"_float64.*-darwin.so >/dev/null
    echo "macOS $machine: $(find profiler -name '*-darwin.so' -print -delete | wc -l) modules"
done
