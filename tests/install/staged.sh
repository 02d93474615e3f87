#!/bin/sh
# Installs a build into a temporary folder, and runs a script that uses it, in an empty folder.
# Usage: BUILD=... LIBDIR=... BINDIR=... staged.sh SCRIPT [ARGUMENT...]
set -eu
for program in cc c++ cmake pkg-config; do
    command -v "$program" >/dev/null || { echo "skipped: there is no $program"; exit 77; }
done
script=$(realpath "$1")
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
meson install -C "$BUILD" --no-rebuild --quiet --tags runtime,devel,python-runtime --destdir "$stage"
sed -i "s|^prefix=|prefix=$stage|" "$stage$LIBDIR"/pkgconfig/*.pc
packages=$(find "$stage" -path '*/libuni/__init__.py' | sed 's|/libuni/__init__.py$||')

mkdir "$stage/work"
cd "$stage/work"
PKG_CONFIG_PATH="$stage$LIBDIR/pkgconfig:${PKG_CONFIG_PATH:-}" uni_DIR="$stage$LIBDIR/cmake/uni" \
    LD_LIBRARY_PATH="$stage$LIBDIR" PATH="$stage$BINDIR:$PATH" PYTHONPATH="$packages" "$script" "$@"
