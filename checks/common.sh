# For the scripts beside this file: work on a copy of the tracked files, in a folder that goes away.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source"
cd "$(dirname "${BASH_SOURCE[0]}")/.."
git ls-files -z | xargs -0 cp --parents --target-directory "$work/source"
cd "$work/source"

python=$work/venv/bin/python

# make_venv PIP_ARGUMENTS...: the environment of $python.
make_venv() {
    python3 -m venv "$work/venv"
    "$python" -m pip install --quiet 'pip>=25.1'
    "$python" -m pip install --quiet "$@"
}

# requirements KEY...: the list of pyproject.toml that these keys lead to, one to a line.
requirements() {
    python3 - "$@" <<END
import functools, sys, tomllib
with open("pyproject.toml", "rb") as file:
    print(*functools.reduce(dict.get, sys.argv[1:], tomllib.load(file)), sep="\n")
END
}
