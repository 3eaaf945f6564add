#!/bin/sh
# The guest's first process. If it ends, the kernel panics and QEMU exits.

# The other end of door_main.cpp. A port does not tell one caller from the next, so each knocks with a word of its own.
# The port is opened anew for each, since an agent leaves it non-blocking.
answer() {
    while read -r verb word command; do
        case $verb in
            knock) echo "open $word" ;;
            run)
                echo "running $word"
                sh -c "$command"
                echo "ended $word $?"
                return
                ;;
        esac
    done
    echo # Reading fails while nobody calls, whereas writing waits.
}

keep_door() {
    while true; do
        answer <>"$1" >&0 2>&0 || sleep 1
    done
}

await() {
    until [ -e "$1" ]; do sleep 0.1; done
}

/bin/busybox --install -s
export PATH=/usr/bin:/bin:/usr/sbin:/sbin HOME=/root
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
echo 'root:x:0:0::/root:/bin/sh' >/etc/passwd
hostname guest
ip link set lo up
modprobe -a virtio_pci virtio_console nvme crc32c_generic
await /dev/nvme0n1
await /dev/nvme1n1
for port in 1 2 3; do
    await /dev/vport0p$port
    keep_door /dev/vport0p$port &
done
wait
