# shellcheck shell=bash
# The libraries' headers, precompiled for clang-tidy, which would otherwise spend half of its time on reading them.
# The compiler gets none, so it still finds a missing #include.

# preamble_for COMMAND: the name of the one that suits a source with this compile command.
preamble_for() {
    local name=standard
    [[ $1 != *-DQT_WIDGETS_LIB* ]] || name+=-widgets
    [[ $1 != *-DQT_TESTLIB_LIB* ]] || name+=-test
    echo "$name"
}

# make_preamble NAME COMMAND FOLDER: writes FOLDER/NAME.pch, with the command's paths to the libraries.
make_preamble() {
    local name=$1 flags headers=(
        algorithm array charconv chrono cmath filesystem functional map memory numeric optional ranges set span
        stop_token string thread variant vector fmt/core.h
    )
    [[ $name != *-widgets* ]] || headers+=(QApplication QKeyEvent QPainter QWidget)
    [[ $name != *-test* ]] || headers+=(rapidcheck.h QTest)
    mapfile -t flags < <(grep -oE -- '-isystem [^ ]+|-DQT_(NO_DEBUG|(CORE|GUI|WIDGETS|TESTLIB)_LIB)\b' <<<"$2" | tr ' ' '\n')
    printf '#include <%s>\n' "${headers[@]}" >"$3/$name.h"
    clang++-22 -std=c++20 -O2 -fPIC -w "${flags[@]}" -fpch-instantiate-templates -x c++-header "$3/$name.h" \
        -o "$3/$name.pch"
}
