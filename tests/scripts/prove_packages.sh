#!/usr/bin/env bash
# prove_packages.sh FOLDER: the archive and the .deb that are there, each in a fresh Debian 12, as an ordinary user over
# SSH. Then the archive's agents for aarch64, under qemu-user. It needs root, and downloads some 150 MB.
set -euo pipefail
packages=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/scripts/checks.sh

((EUID == 0)) || fail "this needs root, for debootstrap and chroot"
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
fresh=$work/fresh

# in_fresh [UNSHARE-OPTION...] <SCRIPT. Its mounts and processes end with it.
in_fresh() {
    # shellcheck disable=SC2016 # They are the inner shell's.
    unshare --mount --pid --fork "$@" sh -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
        exec chroot "$0" bash -euc "$1"' "$fresh" "$(cat)" </dev/null
}

# main_job NAME PROGRAM, with no network but loopback.
main_job() {
    in_fresh --net <<END
ip link set lo up
mkdir -p /run/sshd
/usr/sbin/sshd -o ListenAddress=127.0.0.1
su - buyer -c 'set -e; ssh-keyscan 127.0.0.1 >.ssh/known_hosts 2>/dev/null
    $2 check plan.toml; $2 run plan.toml --store $1.feedgauge; $2 report $1.feedgauge -o $1.pdf; $2 clean plan.toml
    $2 results \$(find /usr/share/feedgauge feedgauge-*/share -name example.feedgauge 2>/dev/null | head -1) >/dev/null'
END
    holds "the report from the $1" "$(pdftotext "$fresh/home/buyer/$1.pdf" -)" Disk
    same "what is left on the node" "$(find "$fresh/home/buyer" -path '*/disk/*' -o -path '*/.cache/feedgauge')" ""
    echo "PASS: the $1"
}

debootstrap --variant=minbase --include=openssh-server,iproute2 bookworm "$fresh" >/dev/null
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$fresh/usr/sbin/policy-rc.d" # No package starts a service.
cp "$packages"/*.{deb,tar.gz} "$fresh/opt"
small_plan /home/buyer/disk 127.0.0.1 >"$fresh/opt/plan.toml"
in_fresh <<'END'
useradd --create-home --password '*' buyer
su - buyer -c 'set -e; mkdir -m 700 .ssh
    ssh-keygen -q -t ed25519 -N "" -f .ssh/id_ed25519; cp .ssh/id_ed25519.pub .ssh/authorized_keys
    mkdir disk; cp /opt/plan.toml .; tar -xf /opt/*.tar.gz'
END
main_job archive 'feedgauge-*/bin/feedgauge'

in_fresh <<<'apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends /opt/*.deb' >/dev/null
main_job deb feedgauge

# qemu-user has no io_uring and no native AIO, so the agents fall back to threads.
own=$(echo "$fresh"/home/buyer/feedgauge-*/libexec/feedgauge)
mkdir "$work/disk"
small_plan "$work/disk" local >"$work/plan.toml"
for agent in feedgauge-agent{,-dynamic}-aarch64; do
    printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu %s "$@"\n' "$own/$agent" | install /dev/stdin "$work/emulated"
    FEEDGAUGE_AGENT=$work/emulated "$own/feedgauge" run "$work/plan.toml" --store "$work/$agent.feedgauge"
    holds "the results of $agent" "$("$own/feedgauge" results "$work/$agent.feedgauge" --json)" '"machine": "aarch64"'
    echo "PASS: $agent"
done
