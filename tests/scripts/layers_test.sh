#!/usr/bin/env bash
# The checks of layers and of names, on a small tree of their own.
set -euo pipefail

check=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../../scripts/layers.awk")
tree=$(mktemp -d)
trap 'rm -r "$tree"' EXIT
cd "$tree"
cat >CMakeLists.txt <<'END'
feedgauge_layer(low core/low PRIVATE top) # USES top
feedgauge_layer(middle core/middle USES low)
feedgauge_layer(aside core/aside USES low)
feedgauge_layer(top app/top QT
                USES middle PUBLIC aside)
END

# expect FILE HEADER COMPLAINT, where an empty complaint means that the include is allowed.
expect() {
    local output status=0
    mkdir -p "$(dirname "$1")"
    echo "#include $2" >"$1"
    output=$(awk -f "$check" CMakeLists.txt "$1" 2>&1) || status=$?
    if [[ -z $3 && $status -ne 0 ]] || [[ -n $3 && ($status -eq 0 || $output != "$1:1: "*"$3"*) ]]; then
        echo "$1 with $2: expected \"$3\", and got \"$output\" with status $status" >&2
        exit 1
    fi
}

expect app/top/a.cpp '"core/low/b.h"' ""
expect app/top/a.cpp '<QWidget>' ""
expect core/low/a.cpp '<queue>' ""
expect tests/a.cpp '"app/top/b.h"' ""
expect app/top/a.cpp '"core/aside/b.h"' "may not include"
expect core/low/a.h '"app/top/b.h"' "may not include"
expect core/low/a.h '<core/middle/b.h>' "may not include"
expect core/low/a.h '"../middle/b.h"' "relative path"
expect core/low/a.h '"tests/support/b.h"' "belongs to the tests"
expect core/low/a.cpp '<QtCore/QString>' "is Qt"
expect core/low/a.cpp '<qcustomplot.h>' "is Qt"
expect core/new/a.cpp '<vector>' "in no layer"

mkdir -p twins
printf 'namespace fg {\nstruct One {\n};\nstruct Later;\n}\n' >twins/a.h
printf 'namespace fg::doc {\nstruct One {\n};\nstruct Later {\n};\n}\n' >twins/b.h
printf 'namespace fg {\nclass One : Base {\n};\n}\n' >twins/c.h
twins=$(dirname "$check")/twins.awk
awk -f "$twins" twins/a.h twins/b.h
if awk -f "$twins" twins/*.h 2>complaint || ! grep -q '^twins/c.h:2: fg::One is also defined in twins/a.h' complaint; then
    echo "Two types called fg::One were not found." >&2
    exit 1
fi
