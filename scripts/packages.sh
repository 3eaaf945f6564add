# shellcheck shell=bash
# The Debian packages that each command needs, and how they get here.
#
# A package that would enable or start a service must not be installed. Its program is unpacked into build/tools
# instead, and only its libraries are listed here. (Qt depends on x11-common, whose boot script only makes two folders
# in /tmp. It runs no daemon, and Debian masks it under systemd.)
source scripts/common.sh

program_packages=(
    g++ cmake ninja-build ccache mold pkg-config
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev libgl-dev fonts-inter
    liburing-dev libnvme-dev libssh-dev libsqlite3-dev libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libfmt-dev
    libxxhash-dev libzstd-dev libboost-dev libssl-dev libxlsxwriter-dev libminizip-dev libyaml-cpp-dev
    libmicrohttpd-dev zlib1g-dev
)
# CMake looks for these as soon as the tests are configured, even if none is built.
test_library_packages=(librapidcheck-dev libfuse3-dev libpam0g-dev libcurl4-openssl-dev)
lab_packages=(
    curl openssl fuse3 util-linux-extra openssh-client tcsh libpcre2-32-0 iproute2 sshfs openssh-sftp-server
    libaudit1 libcom-err2 libcrypt1 libgssapi-krb5-2 libkrb5-3 libpam0g libselinux1 libssl3 libsystemd0 libwrap0
)
window_test_packages=(xvfb xauth xdotool poppler-utils unzip desktop-file-utils groff-base)
heavy_test_packages=(chromium libreoffice-calc-nogui openjdk-17-jre-headless libhdrhistogram-java)
slurm_library_packages=(libdbus-1-3 libhwloc15 libjson-c5 liblz4-1 libnuma1 libreadline8)
guest_packages=(qemu-system-x86 libblkid1 libcap2 libevent-core-2.1-7 liblzma5 libtirpc3 libuuid1)
bench_packages=(fio) # It comes with a service, which Debian leaves disabled and stopped.
packaging_packages=(dpkg-dev patchelf fonts-dejavu-core)
lint_packages=(clang-22 clang-format-22 clang-tidy-22 shellcheck)

on_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        sudo "$@"
    fi
}

missing_packages() {
    local installed package
    # shellcheck disable=SC2016 # The fields are dpkg's.
    installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package; do
        grep -qxF "$package installed" <<<"$installed" || echo "$package"
    done
}

refresh_package_lists() {
    if [[ -z ${lists_are_fresh:-} ]]; then
        # One broken source of someone else's fails the update, yet Debian's own lists may be all that is needed.
        as_root apt-get update -qq || say "Some package lists could not be refreshed. Trying with those at hand."
        lists_are_fresh=yes
    fi
}

install_packages() {
    local missing
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    if ! on_debian_12; then
        say "This is not Debian 12, so nothing is installed. If the next steps fail, install your system's" \
            "counterparts of: ${missing[*]}"
        return 0
    fi
    local command=(apt-get install --no-install-recommends "${missing[@]}")
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        die "Packages are missing, and there is no sudo. As root, run: ${command[*]}"
    fi
    say "Installing Debian packages: ${missing[*]}"
    refresh_package_lists
    # Where needrestart is installed, it would restart the services whose libraries are updated on the way.
    as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 "${command[@]}" --yes --no-remove -q \
        -o DPkg::Lock::Timeout=300 </dev/null >&2 ||
        die "The packages could not be installed, for the reason above. Mend that, or as root run: ${command[*]}"
}

# unpack_package PACKAGE FOLDER PROGRAM: the package's files in build/tools/FOLDER, with none of its scripts run.
unpack_package() {
    local package=$1 folder=build/tools/$2 program=$3 download
    [[ ! -x $folder/$program ]] || return 0
    if ! on_debian_12; then
        say "This is not Debian 12, so $package is not fetched. Link your system's program as $folder/$program."
        return 0
    fi
    say "Unpacking Debian's $package into $folder, without installing it."
    download=$(mktemp -d)
    ((EUID != 0)) || chown _apt "$download" # apt gives up root before it downloads.
    if ! (cd "$download" && apt-get download -qq "$package" 2>/dev/null); then
        refresh_package_lists
        (cd "$download" && apt-get download -qq "$package") ||
            die "$package could not be downloaded, for the reason above. Check apt's sources, and try again."
    fi
    mkdir -p build/tools
    rm -rf "$folder" "$folder.part"
    dpkg -x "$download"/*.deb "$folder.part"
    mv "$folder.part" "$folder"
    rm -r "$download"
}

set_up_sshd() {
    unpack_package openssh-server openssh usr/sbin/sshd
    # Only an sshd that runs as root needs a user to drop to. This is the one that Debian's package would make.
    if ((EUID == 0)) && on_debian_12 && ! getent passwd sshd >/dev/null; then
        say "Adding the system user sshd, which cannot log in, for the tests' own sshd."
        useradd --system --gid nogroup --no-create-home --home-dir /run/sshd --shell /usr/sbin/nologin sshd
    fi
}

# fetch_from_conda FOLDER FILE ARGUMENT...: conda-forge's packages in build/tools/FOLDER, unless FILE is there.
fetch_from_conda() {
    local folder=build/tools/$1 file=$2
    [[ ! -e $folder/$file ]] || return 0
    command -v micromamba >/dev/null || return 1
    say "Fetching from conda-forge into $folder: ${*:3}"
    micromamba create --yes --quiet --prefix "$PWD/$folder" --override-channels --channel conda-forge "${@:3}" >&2
}

# Debian's fio is slower than the current one, which would flatter us. Tests and the bench prefer this one.
set_up_fio() {
    fetch_from_conda fio bin/fio fio=3.41 || install_packages "${bench_packages[@]}"
}

set_up_s3_server() {
    fetch_from_conda seaweedfs bin/weed seaweedfs ||
        say "SeaweedFS could not be fetched, so the tests of buckets skip. Install micromamba, and try again."
}

# Only to check our own declarations against. Nothing that ships is compiled with them.
set_up_nvidia_headers() {
    fetch_from_conda nvidia targets/x86_64-linux/include/cufile.h --no-deps --platform linux-64 \
        cuda-nvml-dev libcufile-dev cuda-cudart-dev_linux-64 cuda-crt-dev_linux-64 ||
        say "NVIDIA's headers could not be fetched, so nothing is checked against them. Install micromamba, and try again."
}

# The kernel's package has its version in its name, which only fresh lists know.
unpack_kernel() {
    local package=linux-image-amd64
    [[ ! -x build/tools/kernel/boot ]] || return 0
    if on_debian_12; then
        refresh_package_lists
        package=$(apt-cache depends "$package" | awk '/Depends: linux-image/ && !seen++ { print $2 }')
        [[ -n $package ]] || die "apt knows no linux-image-amd64, which the tests' guest boots. Check apt's sources."
    fi
    unpack_package "$package" kernel boot
}

# Installed, these would rebuild this machine's initramfs, change what it boots, or start an NFS server.
set_up_guest() {
    if [[ $(uname -m) != x86_64 ]]; then
        say "The tests' guest runs this build's agent on an emulated x86-64, so it is not set up here."
        return 0
    fi
    install_packages "${guest_packages[@]}"
    unpack_package busybox-static busybox bin/busybox
    unpack_package kmod kmod bin/kmod
    unpack_package nfs-kernel-server nfs-server usr/sbin/exportfs
    unpack_kernel
}

set_up_programs() {
    install_packages "${program_packages[@]}"
}

set_up_tests() {
    install_packages "${program_packages[@]}" "${test_library_packages[@]}" "${lab_packages[@]}" \
        "${window_test_packages[@]}"
    set_up_sshd
    set_up_fio
    set_up_nvidia_headers
    unpack_package fish fish usr/bin/fish # It depends on man-db, which enables a timer.
}

set_up_heavy_tests() {
    install_packages "${heavy_test_packages[@]}" "${slurm_library_packages[@]}" "${packaging_packages[@]}"
    unpack_package prometheus prometheus usr/bin/promtool
    unpack_package slurmctld slurmctld usr/sbin/slurmctld-wlm
    unpack_package slurmd slurmd usr/sbin/slurmd-wlm
    unpack_package slurm-client slurm-client usr/bin/srun
    unpack_package slurm-wlm-basic-plugins slurm-plugins usr/lib # It would add an account.
    set_up_s3_server
    set_up_guest
}

set_up_bench() {
    install_packages "${program_packages[@]}" "${test_library_packages[@]}" "${lab_packages[@]}" \
        "${window_test_packages[@]}"
    set_up_sshd
    set_up_fio
    set_up_s3_server
}

set_up_lint() {
    install_packages "${program_packages[@]}" "${test_library_packages[@]}" "${lint_packages[@]}"
}
