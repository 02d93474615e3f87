#!/bin/sh
# The Python package, as installed, with its examples. Usage: python.sh PYTHON [PYTEST'S OPTIONS]
set -eu
python=$1
shift
"$python" -c 'import importlib.util as u, sys
sys.exit(not all(map(u.find_spec, ["matplotlib", "pandas", "pytest", "threadpoolctl"])))' ||
    { echo "skipped: it needs matplotlib, pandas, pytest and threadpoolctl"; exit 77; }
MPLBACKEND=agg "$python" -m pytest -q -rs -p no:cacheprovider "$(dirname "$0")/python" "$@"
