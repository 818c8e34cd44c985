#!/usr/bin/env bash
# Run the tests as near to macOS as Linux comes: built by Clang with the Linux parts switched off,
# and in a Python that spawns its workers and lacks what only Linux has. Arguments go to pytest.
source "$(dirname "$0")/common.sh"

make_venv ziglang --group test
packages=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
# By its path, since pip hides this environment's modules from a build.
clang="$packages/ziglang/zig cc -target $(uname -m)-linux-gnu"
CC=$clang LDSHARED="$clang -shared" CFLAGS="-fPIC -fwrapv -DNDEBUG -DWL_NO_LINUX" \
    "$python" -m pip install --quiet --editable .
cp checks/without_linux.py "$packages"
echo "import without_linux" >"$packages/without_linux.pth"
"$python" -m pytest "$@"
