#!/bin/bash
# wrong_declarations.sh COMPILER HEADERS: the check against NVIDIA's headers passes ours, and fails each mistake below.
set -euo pipefail
compiler=$1 headers=$2
root=$(cd "$(dirname "$0")/../../.." && pwd)
if [ ! -e "$headers/cufile.h" ]; then
    echo "NVIDIA's headers are not in $headers. Run ./run setup."
    [ "${CI:-}" = true ] && exit 1
    exit 77
fi
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir -p "$copy/agents/loaded/nvidia"

compile_with() {
    for header in cuda_api.h cufile_api.h; do
        sed -e "$1" "$root/agents/loaded/nvidia/$header" >"$copy/agents/loaded/nvidia/$header"
    done
    "$compiler" -std=c++20 -fsyntax-only -I "$copy" -I "$root" -isystem "$headers" \
        "$root/tests/stand_ins/header_checks/cuda_check.cpp" 2>"$copy/said"
}

compile_with '' || { cat "$copy/said"; exit 1; }
for mistake in 's/cuMemAlloc_v2/cuMemAlloc/' \
    's/cuEventRecord, EventHandle, StreamHandle/cuEventRecord, StreamHandle, EventHandle/' \
    's/cuFileRead, ssize_t/cuFileRead, int/' \
    's/cuFileBufRegister, Outcome, const void\*, std::size_t, int/cuFileBufRegister, Outcome, const void*, std::size_t/' \
    's/CUDA_ERROR_NOT_READY, 600/CUDA_ERROR_NOT_READY, 601/' \
    's/alignas(void\*) int fd/int fd/' \
    's/7> unusedBeforeReads/6> unusedBeforeReads/; s/10> unusedBeforeWrites/11> unusedBeforeWrites/'; do
    if compile_with "$mistake" || ! grep -Eq 'static.assert(ion)? failed' "$copy/said"; then
        echo "The check did not catch: $mistake"
        exit 1
    fi
done
