#!/bin/sh
# The Fortran module, as installed: its example, its tests, and that it lacks no C function.
# shellcheck disable=SC2016,SC2046,SC2086
set -eux
command -v gfortran >/dev/null || { echo "skipped: there is no gfortran"; exit 77; }
here=$(dirname "$0")
source=$(pkg-config --variable=fortran_source uni)
flags="-std=f2008 -Wall -pedantic -Werror -fcheck=all $CFLAGS"
gfortran $flags -c "$source"

example=$here/../../docs/examples/pendulum.f90
sed -n '/^```fortran/,/^```$/{/^```/!p}' "$here/../../docs/fortran.md" | diff - "$example"
gfortran $flags -Wno-unused-dummy-argument "$example" uni.o -o pendulum $(pkg-config --libs uni)
./pendulum | grep -x 'theta(2) = 0.4966'

gfortran $flags "$here/fortran.f90" uni.o -o test $(pkg-config --libs uni)
./test
if ./test without-stat 2>said; then exit 1; fi
grep 'libuni: .*absent.json' said

"$here/exports.sh" >exported
sed -n 's/^ *public :: \(uni_.*\)/\1/p' "$source" >declared
if grep -vxFf declared exported; then exit 1; fi
