# shellcheck shell=bash
# What the other scripts share.

say() {
    echo "$*" >&2
}

die() {
    say "$*"
    exit 1
}

# How many compilers fit: one for each core, and 1.5 GiB of memory for each, within a container's limit too.
job_count() {
    local kib limit file jobs
    kib=$(awk '$1 == "MemAvailable:" { print $2 }' /proc/meminfo)
    for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
        if [[ -r $file ]] && read -r limit <"$file" && [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then
            kib=$((limit / 1024))
        fi
    done
    jobs=$((kib / (1536 * 1024)))
    jobs=$((jobs < $(nproc) ? jobs : $(nproc)))
    echo $((jobs > 1 ? jobs : 1))
}
