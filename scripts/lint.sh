#!/usr/bin/env bash
# lint.sh [FILE...]: every check on the project's files, or on these. All checks run even when one fails.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
paths=()
for path; do
    if [[ ! -e $path || $(realpath "$path")/ != "$root"/* ]]; then
        echo "$path: there is no such file in the checkout. Name its sources, scripts or folders." >&2
        exit 2
    fi
    paths+=("$(realpath --relative-to "$root" "$path")")
done
cd "$root"
source scripts/common.sh

# files_named FIND-TEST...
files_named() {
    find "${paths[@]:-.}" \( -path './build*' -o -path ./.git -o -path ./.cache \) -prune -o -type f \( "$@" \) -print |
        sed 's|^\./||' | sort -u
}

failed=()
# check NAME COMMAND...
check() {
    say "lint: $1"
    "${@:2}" || failed+=("$1")
}

check_format() {
    clang-format-22 --dry-run --Werror "$@" || {
        say "Run clang-format-22 -i on the files above."
        return 1
    }
}

mapfile -t sources < <(files_named -name '*.cpp' -o -name '*.h')
mapfile -t scripts < <(files_named -name '*.sh' -o -name run)
if ((${#sources[@]} + ${#scripts[@]} == 0)); then
    die "${paths[*]}: there is no C++ source or shell script to check. Name some, or nothing for all."
fi

if ((${#scripts[@]} > 0)); then
    check shellcheck shellcheck --external-sources "${scripts[@]}"
fi
if ((${#sources[@]} > 0)); then
    check format check_format "${sources[@]}"
    check layers awk -f scripts/layers.awk CMakeLists.txt "${sources[@]}"
    mapfile -t headers < <(files_named -name '*.h')
    check names awk -f scripts/twins.awk /dev/null "${headers[@]}"
    check clang-tidy scripts/tidy.sh "${sources[@]}"
fi

((${#failed[@]} == 0)) || die "lint failed: ${failed[*]}"
say "lint: clean (sources: ${#sources[@]}, scripts: ${#scripts[@]})"
