#!/usr/bin/env bash
# Build and test with the lowest version of everything that pyproject.toml asks for. Run it with
# the lowest Python too. Arguments go to pytest.
source "$(dirname "$0")/common.sh"

{
    requirements build-system requires
    requirements project dependencies
    requirements project optional-dependencies dask
} | sed 's/>=/==/' | tee "$work/lowest.txt"
make_venv -r "$work/lowest.txt" --group test
"$python" -m pip install --quiet --no-build-isolation --no-deps .
"$python" -m pytest "$@"
