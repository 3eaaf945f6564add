#!/usr/bin/env bash
# Records resources/example/example.feedgauge: real agents, over a real sshd, against three simulated appliances.
# Run it as root after `./run test`, on a quiet machine. It takes about seven minutes, and needs ip and sqlite3.
#
# Usage: scripts/record-example.sh [OUTPUT]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=${FEEDGAUGE_BUILD_DIR:-$root/build}
feedgauge=$build/bin/feedgauge

# plan LETTER...: the plan, with those candidates.
plan() {
    cat <<EOF
title = "Example: three arrays for a training cluster (simulated)"

[ssh]
config = "ssh_config"

[[node]]
host = "gpu[01-02]"
rack = "r1"

[[node]]
host = "gpu[03-04]"
rack = "r2"
EOF
    for letter; do
        printf '\n[[candidate]]\nname = "Array %s"\npath = "/mnt/array-%s"\n' "${letter^}" "$letter"
    done
    cat <<EOF

[run]
scales = ["node", "rack", "slice"]
repeats = 3

[[workload]]
name = "training"
kind = "training"
gpus = 2
batch_size = 16
step_time = "100ms"
sample_size = "8KiB"
samples_per_file = 512
readers = 2
prefetch = 1
dataset_size = "64MiB"
checkpoint.size = "48MiB"
checkpoint.every = "8s"
checkpoint.mode = "async"
warmup = "1s"
duration = "16s"

[[workload]]
name = "small reads"
kind = "block"
block_size = "4KiB"
queue_depth = 1
dataset_size = "64MiB"
warmup = "0s"
duration = "3s"

[[scenario]]
name = "noisy neighbour"
kind = "interference"
workload = { name = "steady reads", kind = "block", block_size = "4KiB", queue_depth = 8, rate = 200, dataset_size = "64MiB" }
beside = { name = "bulk writes", kind = "block", block_size = "1MiB", read_percent = 0, queue_depth = 2, rate = "12MB/s", dataset_size = "16MiB" }
beside_nodes = "gpu[01-02]"
warmup = "0s"
duration = "4s"

[[scenario]]
name = "pull a link"
kind = "failure"
workload = { name = "steady reads", kind = "block", block_size = "4KiB", queue_depth = 8, rate = 200, dataset_size = "64MiB" }
scale = "rack"
warmup = "0s"
duration = "11s"
at = "3s"
lasts = "3s"
recover_within = "2s"
inject = { start = "/mnt/lab/link down", stop = "/mnt/lab/link up" }
EOF
}

# What the buyer brings. There are no prices: those are for users to enter.
terms() {
    cat <<'EOF'

[[requirement]]
name = "GPUs stay fed"
workload = "training"
metric = "gpu.stall"
at_most = "2%"
note = "One point of stall is one GPU in a hundred standing idle."

[[requirement]]
name = "No node falls behind"
workload = "training"
scale = "slice"
metric = "read.p50"
of = "worst node"
at_most = "5ms"

[[requirement]]
name = "Small reads are quick"
workload = "small reads"
scale = "slice"
metric = "read.p99"
at_most = "5ms"

[[claim]]
candidate = "Array A"
name = "Small reads"
source = "A made-up test report"
iops = 2500
latency = "2ms"
statistic = "p99"
block_size = "4KiB"
read_percent = 100
pattern = "random"
queue_depth = 1
workers = 1
clients = 4
cache = "direct"

[[claim]]
candidate = "Array B"
name = "Headline"
source = "A made-up data sheet"
iops = 100000
throughput = "10GB/s"
latency = "100us"

[[claim]]
candidate = "Array C"
name = "Peak reads"
source = "Made-up slides"
iops = 2000000
throughput = "40GB/s"
block_size = "4KiB"
pattern = "random"
link = "100Gb/s"
links = 2

[alerts]
read_p99 = "50ms"
write_p99 = "1s"

[report]
decision = """Buy Array A, provided that it passes the acceptance test on delivery. Array B has the quickest reads, \
but they wait behind every checkpoint, and Array C leaves one node behind."""

[[figure]]
shows = "nodes"
workload = "training"
candidate = "Array C"
caption = "One node lags all the time."
EOF
}

# about MICROSECONDS: that time, give or take a tenth.
about() {
    echo "$(($1 * (90 + RANDOM % 21) / 100))us"
}

# A is steady. B has the quickest reads, but they queue behind checkpoints on its one link. C serves gpu03 badly.
rules() {
    case $1 in
    a) echo "read-latency=$(about 1200) tail-share=0.03 tail-latency=$(about 3500) write-latency=80ms" \
        "writes-delay-reads=$(about 4500)" ;;
    b) echo "read-latency=$(about 400) tail-share=0.03 tail-latency=$(about 1500) bandwidth=26MB" ;;
    c) echo "read-latency=$(about 2500) tail-share=0.03 tail-latency=$(about 7000) write-latency=90ms" \
        "writes-delay-reads=$(about 9000) + only=gpu03 read-latency=$(about 14500) tail-share=0.03" \
        "tail-latency=$(about 30000) write-latency=90ms" ;;
    esac
}

# write_link LETTER PID: a fault that stops that appliance. A and C fail over by themselves, and B waits for the link.
write_link() {
    local -A failover=([a]=0.4 [b]=4 [c]=1.5)
    cat >./link <<EOF
#!/bin/sh
[ "\$1" = down ] || { kill -CONT $2; exit; }
kill -STOP $2
(sleep ${failover[$1]} && kill -CONT $2) >/dev/null 2>&1 &
EOF
    chmod +x link
}

# Each of gpu01 to gpu04 is a loopback address, and a login to it gets that host name.
start_nodes() {
    local sshd=$build/tools/openssh/usr/sbin/sshd
    [ -x "$sshd" ] || sshd=/usr/sbin/sshd
    ssh-keygen -q -t ed25519 -N '' -f host_key
    ssh-keygen -q -t ed25519 -N '' -f key
    cat >login <<'EOF'
#!/bin/sh
address=${SSH_CONNECTION% *}
cd && exec unshare --uts sh -c "hostname gpu0${address##*.}; $SSH_ORIGINAL_COMMAND"
EOF
    chmod +x login
    printf '%s\n' "HostKey $PWD/host_key" "AuthorizedKeysFile $PWD/key.pub" 'PidFile none' 'StrictModes no' \
        'PermitRootLogin yes' 'PermitUserRC no' "SetEnv HOME=$PWD" "ForceCommand exec $PWD/login" >sshd_config
    for node in 1 2 3 4; do
        echo "ListenAddress 127.0.1.$node" >>sshd_config
        echo "127.0.1.$node $(cat host_key.pub)" >>known_hosts
        printf '%s\n' "Host gpu0$node" "HostName 127.0.1.$node" "IdentityFile $PWD/key" 'IdentityAgent none' \
            "UserKnownHostsFile $PWD/known_hosts" >>ssh_config
    done
    mkdir -p /run/sshd
    "$sshd" -f sshd_config
}

# record LETTER FILE, in namespaces of its own: nothing of this machine shows, and nothing outlives it.
record() {
    ip link set lo up
    mount -t tmpfs lab /mnt
    mkdir -p /mnt/lab/backing "/mnt/array-$1"
    cd /mnt/lab
    start_nodes
    # Fresh rules twice a second give the figures the unrest of a real system.
    while rules "$1"; do sleep 0.5; done | "$build/tests/bin/feedgauge-appliance" backing "/mnt/array-$1" >/dev/null &
    write_link "$1" $!
    for _ in {1..100}; do
        mountpoint -q "/mnt/array-$1" || sleep 0.1
    done
    plan "$1" >plan.toml
    sed '/^duration = "16s"/q' plan.toml >training.toml
    "$feedgauge" run training.toml --store "$2" >/dev/null
    # These reads go as fast as they can, so here the labs take turns.
    sed '/^duration = "3s"/q' plan.toml >reads.toml
    flock "$(dirname "$2")" "$feedgauge" run reads.toml --store "$2" >/dev/null
    flock --shared "$(dirname "$2")" "$feedgauge" run plan.toml --store "$2" --allow-commands >/dev/null
}

# bookmark NOTE WORKLOAD SCALE [KEY VALUE]...
bookmark() {
    local uuid
    uuid=$(cat /proc/sys/kernel/random/uuid)
    echo "INSERT INTO bookmark SELECT '$uuid', count(*), '$1' FROM bookmark;"
    echo "INSERT INTO bookmark_view SELECT '$uuid', 'choice', uuid FROM run
          WHERE id = (SELECT min(run) FROM runs WHERE workload = '$2' AND scale = '$3');"
    set -- workload "$2" scale "$3" "${@:4}"
    while (($# > 0)); do
        echo "INSERT INTO bookmark_view VALUES ('$uuid', '$1', '$2');"
        shift 2
    done
}

remarks() {
    bookmark 'On small reads alone, Array B is the quickest.' 'small reads' slice
    bookmark 'In training, it is Array A that keeps the GPUs fed.' training slice
    bookmark 'During a checkpoint, reads on Array B wait behind the writes.' training slice \
        from 3 to 9 at 6 candidate 'Array B'
    bookmark 'On Array C, one node lags all the time: gpu03.' training slice at 10 candidate 'Array C'
    echo "INSERT INTO note SELECT '$(cat /proc/sys/kernel/random/uuid)', run, 5000000000,
          'The first checkpoint is being written. This array has one link for reads and writes.', started_at
          FROM runs WHERE candidate = 'Array B' AND workload = 'training' AND scale = 'slice' AND repeat = 1;"
}

if [ "${1-}" = --record ]; then
    record "$2" "$3"
    exit
fi

output=$(realpath "${1:-$root/resources/example/example.feedgauge}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The terms come first, as a buyer's should.
{
    plan a b c | sed '/^\[ssh]/,+2d' # Whoever opens the example lacks the labs' SSH config.
    terms
} >"$work/plan.toml"
"$feedgauge" update "$work/plan.toml" --store "$work/all" >/dev/null

# The candidates run side by side, each in a lab of its own, which takes a third of the time.
recorders=()
for letter in a b c; do
    chrt --rr 1 unshare --mount --uts --net --pid --mount-proc --kill-child "$0" --record "$letter" "$work/$letter" &
    recorders+=($!)
done
status=0
for recorder in "${recorders[@]}"; do
    wait "$recorder" || status=$?
done
[ "$status" = 0 ] || exit "$status"

"$feedgauge" merge "$work/all" "$work/a" "$work/b" "$work/c"
# The labs' plans are parts of this one, which asks for exactly these runs.
{
    echo "DELETE FROM plan; INSERT INTO plan VALUES (1, CAST(readfile('$work/plan.toml') AS TEXT));"
    echo 'UPDATE run SET plan = 1;'
    remarks
    echo 'VACUUM;'
} | sqlite3 -bail "$work/all"

size=$(stat -c %s "$work/all")
if ((size >= 3000000)); then
    echo "The example takes $size bytes, and must stay under 3 MB. Shorten its workloads." >&2
    exit 1
fi
install -m 644 "$work/all" "$output"
"$feedgauge" compare "$output"
