#!/bin/sh
# Builds the wheel, and runs the first example in a fresh environment outside the checkout.
# Usage: wheel.sh [OPTION OF PIP WHEEL...]
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset LD_LIBRARY_PATH PYTHONPATH
python3 -m venv "$work/fresh"
cd "$work"
fresh/bin/pip install --quiet --no-compile 'pip>=23.1' # for -C
fresh/bin/pip wheel --quiet --no-deps "$@" "$root"
fresh/bin/pip install --quiet --no-compile libuni-*.whl
cp "$root/docs/examples/pendulum.py" .
fresh/bin/python pendulum.py | grep -x 'theta(2) = 0.4966'
if ldd fresh/lib/*/site-packages/libuni/_native*.so | grep 'libuni[.-]'; then exit 1; fi
