#!/usr/bin/env bash
# Run the tests on each NumPy 2.x minor release, each Python, and conda-forge's NumPy.
# Needs micromamba. Arguments, such as "3.12:2.1,2.5", replace the whole matrix.
source "$(dirname "$0")/common.sh"

# One wheel is built for each Python, and then meets each of its NumPy versions.
[ $# -gt 0 ] || set -- 3.11:2.0,2.4 3.12:2.1,2.2 3.13:2.3,newest 3.14:2.5,conda 3.15:newest 3.14t:newest
failed=0
for column in "$@"; do
    version=${column%%:*}
    prefix=$work/$version
    package=python=$version
    [[ $version != *t ]] || package=python-freethreading=${version%t}
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$package" pip
    pip() { "$prefix/bin/python" -m pip --quiet "$@" 2>>"$work/pip.log" || { tail -n 30 "$work/pip.log"; exit 1; }; }
    pip wheel --no-deps --wheel-dir "$prefix/wheels" .
    for numpy in $(tr , ' ' <<<"${column#*:}"); do
        case $numpy in
        newest) wanted=(--upgrade numpy) ;;
        conda)
            pip uninstall --yes numpy scipy
            micromamba install --quiet --yes --prefix "$prefix" --channel conda-forge numpy scipy
            wanted=(numpy)
            ;;
        *) wanted=("numpy==$numpy.*") ;;
        esac
        if [[ $version == *t ]]; then
            # Much of the test group has no free-threaded wheels.
            pip install "${wanted[@]}" "$prefix"/wheels/*.whl pytest hypothesis mpmath coverage greenlet \
                cython setuptools scipy scikit-learn
            # Tests that want a silent program would see Python's warning about the GIL.
            tests=(tests/{record,native,kernels,measure,analysis,frontends/test_{features,accelerate}.py})
        else
            pip install "${wanted[@]}" "$prefix"/wheels/*.whl --group test
            tests=(tests)
        fi
        label=$("$prefix/bin/python" -c "import numpy; print(numpy.__version__)")
        "$prefix/bin/python" -m pytest -q --tb=short "${tests[@]}" >"$work/log" 2>&1 ||
            { failed=1; cat "$work/log"; }
        echo "Python $version, NumPy $label ($numpy): $(tail -n 1 "$work/log")"
    done
done
exit $failed
