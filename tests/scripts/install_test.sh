#!/usr/bin/env bash
# install_test.sh BUILD: what the agents link, and what `cmake --install` gives.
set -euo pipefail
build=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/scripts/checks.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

same "the static agent's libraries" "$(needs_of "$build/bin/feedgauge-agent")" ""
[[ $(readelf --segments "$build/bin/feedgauge-agent") != *INTERP* ]] || fail "the static agent has a loader"
needs_only_glibc "$build/bin/feedgauge-agent-dynamic"

cmake --install "$build" --prefix "$work/first" --strip >/dev/null
prefix="$work/it's moved"
mv "$work/first" "$prefix"
PATH=$prefix/bin:$PATH

# So no stand-in, and nothing else of the tests'.
same "the programs" "$(programs_in "$prefix" | xargs)" \
    "libexec/feedgauge/feedgauge libexec/feedgauge/feedgauge-agent libexec/feedgauge/feedgauge-agent-dynamic"
for file in feedgauge/presets/training.toml icons/hicolor/scalable/apps/feedgauge.svg doc/feedgauge/{LICENSE,docs/plan.md}; do
    [[ -s $prefix/share/$file ]] || fail "share/$file is missing"
done
same "the desktop entry's faults" "$(desktop-file-validate "$prefix/share/applications/feedgauge.desktop")" ""
example=$prefix/share/feedgauge/example/example.feedgauge
holds "the file type" "$(<"$prefix/share/mime/packages/feedgauge.xml")" \
    "offset=\"68\" value=\"$(head -c 72 "$example" | tail -c 4)\""
feedgauge verify "$example" >/dev/null

mkdir "$work/disk"
small_plan "$work/disk" local >"$work/plan.toml"
feedgauge run "$work/plan.toml" >/dev/null
holds "the results" "$(feedgauge results "$work/plan.feedgauge" --json)" '"agent.build": "static"'

# offered WORD...: what bash completes the last word to.
offered() {
    bash -c 'source "$0"; COMP_WORDS=(feedgauge "$@") COMP_CWORD=$#; _feedgauge; echo "${COMPREPLY[*]}"' \
        "$prefix/share/bash-completion/completions/feedgauge" "$@"
}
same "bash on a command" "$(offered ex)" "explain exclude export"
same "bash on an option" "$(offered exclude a.feedgauge --re)" "--reason"
same "bash on a file" "$(offered run pl)" ""

fish=$build/tools/fish/usr/bin/fish
[[ -x $fish ]] || skip "fish is missing: \`./run test\` adds it"
# shellcheck disable=SC2016 # It is fish's.
same "fish on an option" "$(HOME=$work "$fish" -c 'function __fish_use_subcommand; false; end
    function __fish_seen_subcommand_from; contains $argv (commandline -opc); end
    source $argv; complete -C "feedgauge export --out"' "$prefix/share/fish/vendor_completions.d/feedgauge.fish")" \
    $'--output\tThe file to write, which must not exist'

page=$prefix/share/man/man1/feedgauge.1
same "groff's warnings" "$(groff -k -man -ww -z "$page" 2>&1)" ""
text=$(groff -k -man -Tascii -P-cbou -rLL=500n "$page")
for command in $(offered "" | grep -oP '(^| )\K[a-z]\S*'); do
    holds "the manual page" "$text" "feedgauge $command [OPTIONS]"
    for option in $(feedgauge "$command" --help | grep -oP '^ {2,4}(-\w,)?\K--[a-z-]+'); do
        holds "bash on $command" " $(offered "$command" --) " " $option "
        holds "the manual page" "$text" " $option"
    done
done
