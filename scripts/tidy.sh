#!/usr/bin/env bash
# tidy.sh FILE...: clang-tidy on each source that is, or includes, one of the files. Paths start at the checkout.
# A clean result is remembered by the content of all that led to it, so any clone of this user's can reuse it.
set -euo pipefail
cd "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")"
source scripts/build.sh
source scripts/preambles.sh

export cache=${XDG_CACHE_HOME:-$HOME/.cache}/feedgauge-lint

# tidy_one SOURCE KEY PREAMBLE. The findings are printed whole, so that those of parallel jobs do not mix.
# shellcheck disable=SC2317 # xargs calls it.
tidy_one() {
    local findings
    if findings=$(clang-tidy-22 -p build --quiet --extra-arg={-O2,-fPIC,-include-pch,"$preambles/$3.pch"} "$1" 2>&1); then
        touch "$cache/$2"
    else
        grep -v ' generated\.$' <<<"$findings" >&2
        return 1
    fi
}
export -f tidy_one

# configs_of SOURCE: each .clang-tidy from its folder up.
configs_of() {
    local folder=./$1
    while [[ $folder == */* ]]; do
        folder=${folder%/*}
        [[ ! -f $folder/.clang-tidy ]] || echo "$folder/.clang-tidy"
    done
}

# Fills `queue` with source, key and preamble of each that is not known to be clean, and `moc_targets` with what they
# need.
find_work() {
    local tool source inputs command file key is_wanted preamble
    tool=$(clang-tidy-22 --version | grep -i version)
    while IFS=$'\t' read -r source inputs command; do
        is_wanted=
        for file in $inputs; do
            if [[ -v wanted[$file] ]]; then
                wanted[$file]=reached
                is_wanted=yes
            fi
        done
        [[ -n $is_wanted ]] || continue
        # shellcheck disable=SC2046,SC2086 # The lists are split on purpose; the project's paths have no spaces.
        key=$({ echo "$tool$command" && sha256sum $inputs $(configs_of "$source"); } | sha256sum | cut -c -40)
        if [[ -e $cache/$key ]]; then
            touch "$cache/$key"
            continue
        fi
        preamble=$(preamble_for "$command")
        [[ -e $preambles/$preamble.pch ]] || make_preamble "$preamble" "$command" "$preambles"
        queue+=("$source" "$key" "$preamble")
        if grep -q '^#include ".*\.moc"' "$source" && [[ $command =~ /([^/\ ]+_autogen)/include ]]; then
            moc_targets+=("${BASH_REMATCH[1]}")
        fi
    done < <(awk -v root="$PWD" -f scripts/tidy_inputs.awk build/compile_commands.json | sort)
}

declare -A wanted
for file; do
    wanted[$file]=
done
queue=()
moc_targets=()
status=0

configure_with_tests
build_targets --quiet build.ninja # Files that are new since the last build get their compile commands.
mkdir -p "$cache"
preambles=$(mktemp -d)
export preambles
trap 'rm -r "$preambles"' EXIT
find_work
find "$cache" -type f -mtime +60 -delete

for file; do
    if [[ -z ${wanted[$file]} ]]; then
        say "$file: nothing builds or includes it, so it cannot be checked. Add it to a target, or remove it."
        status=1
    fi
done
if ((${#moc_targets[@]} > 0)); then
    build_targets --quiet "${moc_targets[@]}"
fi
if ((${#queue[@]} > 0)); then
    say "clang-tidy: $((${#queue[@]} / 3)) to check"
    printf '%s\0' "${queue[@]}" | xargs -0 -n 3 -P "$(job_count)" bash -c 'tidy_one "$@"' tidy_one || status=1
fi
exit "$status"
