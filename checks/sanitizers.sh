#!/usr/bin/env bash
# Run the tests with all native code built under AddressSanitizer and UBSan. Needs GCC.
# Arguments go to pytest.
source "$(dirname "$0")/common.sh"

sanitize="-fsanitize=address,undefined -fno-sanitize-recover=all"
CFLAGS="-O1 -fwrapv $sanitize" LDFLAGS=$sanitize make VENV="$work/venv" "$work/venv/has-test"
# capstone loads its library with a flag that the sanitizer refuses.
sed -i s/RTLD_DEEPBIND/RTLD_LOCAL/ "$work"/venv/lib/*/site-packages/capstone/__init__.py
# Python itself is not instrumented: it never frees everything, and its pools would hide overruns.
# libstdc++ is loaded first so that the sanitizer finds the C++ exceptions of SciPy's modules.
# Chromium, which the HTML tests start, does not run with the sanitizer preloaded.
# greenlet copies the C stack, with the guards that the sanitizer has put there.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc \
    "$work/venv/bin/python" -m pytest --capture=sys --ignore tests/render/browser \
    -k "not greenlet" "$@"
