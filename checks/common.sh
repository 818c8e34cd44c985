# For the scripts beside this file: work on a copy of the tracked files, in a folder that goes away.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source"
cd "$(dirname "${BASH_SOURCE[0]}")/.."
git ls-files -z | xargs -0 cp --parents --target-directory "$work/source"
cd "$work/source"
