#!/bin/sh
# Installs a build into a temporary folder and uses it from there.
# Usage: staged.sh BUILD LIBDIR BINDIR
set -eu
for program in cc c++ cmake pkg-config; do
    command -v "$program" >/dev/null || { echo "skipped: there is no $program"; exit 77; }
done
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
meson install -C "$1" --no-rebuild --quiet --tags runtime,devel --destdir "$stage"
sed -i "s|^prefix=|prefix=$stage|" "$stage$2"/pkgconfig/*.pc

PKG_CONFIG_PATH="$stage$2/pkgconfig:${PKG_CONFIG_PATH:-}" uni_DIR="$stage$2/cmake/uni" \
    LD_LIBRARY_PATH="$stage$2" PATH="$stage$3:$PATH" "$(dirname "$0")/use.sh"
