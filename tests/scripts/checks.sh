# shellcheck shell=bash
# What the tests of installing and packaging share.

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# In CI every test must run, so there it fails.
skip() {
    [[ ${CI:-} != true ]] || fail "may not be skipped in CI: $*"
    echo "SKIP: $*"
    exit 77
}

# same WHAT FOUND EXPECTED
same() {
    [[ $2 == "$3" ]] || fail "$1: expected \"$3\", and got \"$2\""
}

# holds WHAT TEXT PART
holds() {
    [[ $2 == *"$3"* ]] || fail "$1: no \"$3\" in: $2"
}

# The libraries that a program names, sorted, on one line.
needs_of() {
    readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort | xargs
}

needs_only_glibc() {
    local library
    holds "the libraries of $1" "$(needs_of "$1")" libc.so.6
    for library in $(needs_of "$1"); do
        [[ $library =~ ^(lib(c|m|dl|rt|pthread)\.so|ld-linux) ]] || fail "$1 links $library"
    done
    [[ $(readelf --dynamic "$1") != *PATH* ]] || fail "$1 has a library path of its own"
}

# programs_in FOLDER: every ELF file, by its path from there.
programs_in() {
    local file start LC_ALL=C
    find "$1" -type f -printf '%P\n' | LC_ALL=C sort | while read -r file; do
        read -r -d '' -n 4 start <"$1/$file" || true
        [[ $start != $'\177ELF' ]] || echo "$file"
    done
}

# small_plan FOLDER HOST [LINE...]: a plan of a few seconds. The lines go into its workload.
small_plan() {
    printf '%s\n' '[run]' 'repeats = 1' 'scales = ["node"]' '[[node]]' "host = \"$2\"" '[[candidate]]' 'name = "Disk"' \
        "path = \"$1\"" '[[workload]]' 'name = "reads"' 'kind = "block"' 'dataset_size = "8MiB"' 'cache = "warm"' \
        'duration = "1s"' 'warmup = "0s"' "${@:3}"
}
