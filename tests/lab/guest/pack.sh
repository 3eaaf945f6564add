#!/usr/bin/env bash
# pack.sh TOOLS: writes the guest's vmlinuz and initrd.cpio into the current folder, from what is unpacked in TOOLS.
set -euo pipefail

tools=$1
scripts=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
modules=(
    virtio_pci virtio_console nvme crc32c_generic ext4
    configfs nvmet nvmet-tcp nvme-tcp crc32_generic dummy rdma_rxe nvmet-rdma nvme-rdma
    nfsd nfsv4
)
versions=("$tools"/kernel/lib/modules/*)
version=${versions[0]##*/}

# kmod is whichever tool it is called as.
kmod() {
    (exec -a "$1" "$tools/kmod/bin/kmod" "${@:2}")
}

add_program() {
    install -m 755 "$1" root/usr/bin/
    ldd "$1" | grep -o '/[^ ]*' | xargs cp --dereference --parents --target-directory root
}

# The package has no index of its modules, and to make one of all 4000 takes longer than a boot.
add_module() {
    local file needed
    file=$(grep -m 1 "/${1//[-_]/[-_]}\.ko$" "${versions[0]}/modules.order")
    [[ ! -e root/lib/modules/$version/$file ]] || return 0
    install -D -m 644 "${versions[0]}/$file" "root/lib/modules/$version/$file"
    for needed in $(kmod modinfo --field depends "${versions[0]}/$file" | tr , ' '); do
        add_module "$needed"
    done
}

mkdir -p root/{bin,sbin,usr/bin,usr/sbin,dev,proc,sys,tmp,etc,mnt,root,run}
cp "$tools/busybox/bin/busybox" root/bin/
ln -s busybox root/bin/sh
install -m 755 "$scripts/init.sh" root/init
for name in fabrics nfs; do
    install -m 755 "$scripts/$name.sh" "root/usr/bin/lab-$name"
done
add_program "$(PATH=$PATH:/usr/sbin:/sbin command -v rdma)"
add_program "$tools/nfs-server/usr/sbin/exportfs"
add_program "$tools/nfs-server/usr/sbin/rpc.mountd"
for module in "${modules[@]}"; do
    add_module "$module"
done
cp "${versions[0]}"/modules.{order,builtin,builtin.modinfo} "root/lib/modules/$version/"
kmod depmod --basedir root "$version"

(cd root && find . | "$tools/busybox/bin/busybox" cpio -o -H newc -R 0:0) >initrd.cpio
rm -r root
ln -s "$tools/kernel/boot/vmlinuz-$version" vmlinuz
