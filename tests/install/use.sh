#!/bin/sh
# Uses an installed libuni as a newcomer would, outside the checkout: the command, a C and a C++
# program with pkg-config alone, and a CMake project. CFLAGS reaches each compiler.
# shellcheck disable=SC2046,SC2086
set -eux
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here/CMakeLists.txt" "$here/exporter.c" "$here"/../../docs/examples/pendulum.c* \
    "$here/../../docs/examples/systems/pendulum.ode" "$work"
cd "$work"
flags="-Wall -Wextra -pedantic -Werror ${CFLAGS:-}"

swings() { # as the true pendulum does
    "$1" >said
    grep -x 'theta(2) = 0.4966' said
}

pkg-config --static --libs uni >needs
if grep gslcblas needs; then exit 1; fi

cc -std=c99 $flags pendulum.c -o from-c $(pkg-config --cflags --libs uni) -lm
swings ./from-c
c++ -std=c++17 $flags pendulum.cpp -o from-c++ $(pkg-config --cflags --libs uni)
swings ./from-c++
if grep -q jansson needs; then # there is a static library
    cc $flags pendulum.c -o from-archive $(pkg-config --cflags uni) \
        $(sed 's/-luni /-l:libuni.a /' needs)
    swings ./from-archive
fi

cmake -S . -B cmake >/dev/null
cmake --build cmake >/dev/null
swings cmake/pendulum

uni learn pendulum.ode --dt 0.1 --hidden 4 --forward-only --quiet -o model.json
uni simulate model.json --from 0.5,0 --steps 2
if pkg-config --exists uni-export; then
    cc $flags exporter.c -o exporter $(pkg-config --cflags --libs uni-export)
    ./exporter
    cmake/exporter
    uni export model.json --format c -o plant.c
    cc -std=c99 $flags -c linked.c plant.c
fi
