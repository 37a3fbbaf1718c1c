#!/bin/sh
# Builds the wheel, installs it in a new environment, and classifies the sample from elsewhere.
# The new environment borrows the dependencies of the one given, as they come to gigabytes.
# Usage: check-wheel.sh PYTHON
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
purelib='import sysconfig; print(sysconfig.get_path("purelib"))'

"$1" -m pip wheel --quiet --no-deps --wheel-dir "$scratch" "$(dirname "$0")/.."
"$1" -m venv "$scratch/env"
"$scratch/env/bin/pip" install --quiet --no-deps "$scratch"/tmgui-*.whl
"$1" -c "$purelib" >"$("$scratch/env/bin/python" -c "$purelib")/borrowed.pth"
cd "$scratch"
sample=$(env/bin/python -c "from tmgui.core.paths import SAMPLE; print(SAMPLE)")
case $sample in */env/lib/*) ;; *) echo "The sample is not the wheel's: $sample" >&2; exit 1 ;; esac
TMGUI_HOME=$scratch/home env/bin/tmgui classify "$sample" >legs.csv
grep -q ,bus, legs.csv
echo "The installed wheel found $(($(wc -l <legs.csv) - 1)) legs in the sample."
