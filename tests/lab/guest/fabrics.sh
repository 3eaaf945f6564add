#!/bin/sh
# Runs in the guest, as lab-fabrics.
#   up          exports the second drive to the guest itself: as /dev/over-tcp, with paths 1 and 2 that take turns,
#               and as /dev/over-rdma, with path 3 on soft-RoCE
#   cut PATH    the target stops listening there, and the host tries again each second
#   mend PATH
set -eu
target=/sys/kernel/config/nvmet
nqn=nqn.2026-01.test

await() {
    tries=0
    until "$@"; do
        [ $((tries += 1)) -lt 600 ] || { echo "gave up waiting for: $*" && exit 1; }
        sleep 0.1
    done
}

add_subsystem() {
    subsystem=$target/subsystems/$nqn:$1
    mkdir "$subsystem" "$subsystem/namespaces/1"
    echo 1 >"$subsystem/attr_allow_any_host"
    printf /dev/nvme1n1 >"$subsystem/namespaces/1/device_path"
    echo 1 >"$subsystem/namespaces/1/enable"
}

mend() {
    ln -s "$target/subsystems/$nqn:$(cat "$target/ports/$1/addr_trtype")" "$target/ports/$1/subsystems/"
}

# add_path PATH TRANSPORT ADDRESS
add_path() {
    port=$target/ports/$1
    mkdir "$port"
    echo ipv4 >"$port/addr_adrfam"
    echo "$2" >"$port/addr_trtype"
    echo "$3" >"$port/addr_traddr"
    echo "442$1" >"$port/addr_trsvcid"
    mend "$1"
    # A slow emulation must not pass for a dead peer.
    echo "transport=$2,traddr=$3,trsvcid=442$1,nqn=$nqn:$2,reconnect_delay=1,keep_alive_tmo=120" >/dev/nvme-fabrics
}

name_device() {
    subsystem=$(dirname "$(grep -lx "$nqn:$1" /sys/class/nvme-subsystem/*/subsysnqn)")
    echo round-robin >"$subsystem/iopolicy"
    await test -b "/dev/nvme${subsystem##*subsys}n1"
    ln -s "nvme${subsystem##*subsys}n1" "/dev/over-$1"
}

up() {
    modprobe -a configfs nvmet nvmet-tcp nvme-tcp crc32_generic dummy rdma_rxe nvmet-rdma nvme-rdma
    mount -t configfs none /sys/kernel/config
    add_subsystem tcp
    add_path 1 tcp 127.0.0.1
    add_path 2 tcp 127.0.0.1
    name_device tcp
    ip link add roce0 type dummy
    ip address add 192.0.2.1/24 dev roce0
    ip link set roce0 up
    rdma link add rxe0 type rxe netdev roce0
    add_subsystem rdma
    add_path 3 rdma 192.0.2.1
    name_device rdma
}

case $1 in
    up) up ;;
    cut) rm "$target/ports/$2/subsystems/"* ;;
    mend) mend "$2" ;;
    *) echo "Usage: lab-fabrics up | cut PATH | mend PATH" && exit 2 ;;
esac
