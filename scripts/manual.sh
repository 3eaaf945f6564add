#!/usr/bin/env bash
# manual.sh PROGRAM OUT: the manual page (OUT ends in .1) or a shell's completion (.bash, .fish), from PROGRAM's help.
set -euo pipefail

program=$1 out=$2
overview=$("$program" --help)
{
    printf '@@ \n%s\n' "$overview"
    sed -n '/^Subcommands:/,/^$/ s/^  \([a-z][^ ]*\).*/\1/p' <<<"$overview" | while read -r command; do
        echo "@@ $command"
        "$program" "$command" --help
    done
} | awk -v form="${out##*.}" -v version="$("$program" --version)" -f "$(dirname "$0")/manual.awk" >"$out.part"
mv "$out.part" "$out"
