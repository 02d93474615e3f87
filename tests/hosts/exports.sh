#!/bin/sh
# Lists the public functions of the installed libraries.
folder=$(pkg-config --variable=libdir uni)
for library in "$folder/libuni.so" "$folder/libuni-export.so"; do
    [ ! -f "$library" ] || nm -D --defined-only "$library"
done | grep -v UNI_PRIVATE | sed -n 's/.* T \([^@]*\).*/\1/p' | grep .
