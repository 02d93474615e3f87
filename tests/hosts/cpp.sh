#!/bin/sh
# <uni/uni.hpp>, as installed, with Eigen if that is there.
# shellcheck disable=SC2016,SC2046,SC2086
set -eux
# The manual has the example, which tests/install/use.sh runs.
root=$(dirname "$0")/../..
sed -n '/^```cpp/,/^```$/{/^```/!p}' "$root/docs/cpp.md" | diff - "$root/docs/examples/pendulum.cpp"

eigen=$(pkg-config --cflags eigen3 2>/dev/null | sed 's/-I/-isystem /g')
c++ -std=c++17 -Wall -Wextra -Wshadow -pedantic -Werror -pthread $CFLAGS $eigen \
    "$(dirname "$0")/cpp.cpp" -o test $(pkg-config --cflags --libs uni)
./test
