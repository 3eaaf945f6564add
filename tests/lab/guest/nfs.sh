#!/bin/sh
# Runs in the guest, as lab-nfs: exports some of its memory with the kernel's server, and mounts that on /mnt/nfs.
set -eu

modprobe -a nfsd nfsv4
mkdir -p /srv /mnt/nfs /var/lib/nfs/v4recovery
touch /var/lib/nfs/etab /var/lib/nfs/rmtab /etc/exports
ln -s /proc/mounts /etc/mtab
mount -t tmpfs -o size=128m exported /srv
mount -t nfsd nfsd /proc/fs/nfsd
exportfs -o rw,fsid=0,no_root_squash,no_subtree_check,insecure 127.0.0.1:/srv
rpc.mountd --no-nfs-version 2 --no-nfs-version 3 >/dev/null 2>&1
# Earlier versions would wait for an rpcbind.
echo '-3 +4' >/proc/fs/nfsd/versions
echo 'tcp 2049' >/proc/fs/nfsd/portlist
echo 2 >/proc/fs/nfsd/threads
echo Y >/proc/fs/nfsd/v4_end_grace
mount -t nfs4 -o vers=4.2,addr=127.0.0.1,clientaddr=127.0.0.1 127.0.0.1:/ /mnt/nfs
