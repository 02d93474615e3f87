#!/bin/sh
# Each public header compiles alone, as C99 and as C++, and the headers, the version script and the
# library agree on the exports. Usage: headers.sh ROOT LIBRARY
set -eu
library=$(realpath "$2")
cd "$1"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for header in include/uni/*.h; do
    [ "$header" = include/uni/mpi.h ] && continue
    strict="-Wall -Wextra -pedantic -Werror -fsyntax-only -Iinclude"
    # shellcheck disable=SC2086
    cc -std=c99 $strict -x c "$header"
    # shellcheck disable=SC2086
    if command -v c++ >/dev/null; then c++ -std=c++11 $strict -x c++ "$header"; fi
done

echo '#include <uni/uni.h>' | cc -E -P -Iinclude - | tr '\n' ' ' | tr ';' '\n' |
    sed -n 's/.*visibility("default")))[^(]*\(uni_[a-z0-9_]*\)(.*/\1/p' | sort >"$scratch/headers"
sed -n '/^UNI_PRIVATE/,/}/d; s/^ *\(uni_[a-z0-9_*]*\);/\1/p' lib/libuni.map | sort >"$scratch/version-script"
diff -u "$scratch/headers" "$scratch/version-script"
case $library in
*.a) ;;
*)
    nm -D --defined-only "$library" | grep -v -e UNI_PRIVATE -e ' A ' |
        sed 's/.* //; s/@.*//' | sort >"$scratch/library"
    diff -u "$scratch/headers" "$scratch/library"
    ;;
esac
