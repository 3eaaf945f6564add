#!/usr/bin/env bash
# packages_test.sh BUILD: the agent for glibc 2.28, the .deb, and the archive in a root that has only glibc 2.28 and
# busybox. The agents for aarch64 take as long again to build, and are left to prove_packages.sh.
set -euo pipefail
build=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/scripts/checks.sh
source scripts/agents.sh

can_build_packages || skip "packages are made on Debian 12 for x86-64"
((EUID == 0)) || skip "this test needs root"
[[ -x build/tools/busybox/bin/busybox ]] || skip "busybox is missing: \`./run test full\` adds it"
set_up_x86_64_agents || skip "conda-forge's compiler cannot be fetched: install micromamba"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build_agents x86_64 feedgauge-agent-dynamic
agent=build/agents-x86_64/bin/feedgauge-agent-dynamic
needs_only_glibc $agent
newest=$(readelf --version-info $agent | grep -o 'GLIBC_[0-9A-Z_.]*' | sort -V | tail -1)
if ! [[ $newest =~ ^GLIBC_2\.([0-9]+)$ ]] || ((BASH_REMATCH[1] > 28)); then
    fail "the agent needs $newest"
fi

scripts/package.sh "$build" "$work" feedgauge-agent-dynamic=$agent >/dev/null

dpkg-deb --extract "$work"/*.deb "$work/deb"
same "the .deb's programs" "$(programs_in "$work/deb" | xargs)" "$(echo usr/libexec/feedgauge/feedgauge{,-agent,-agent-dynamic})"
cmp $agent "$work/deb/usr/libexec/feedgauge/feedgauge-agent-dynamic"
holds "the .deb's dependencies" "$(dpkg-deb --field "$work"/*.deb Depends)" libqt6widgets6
same "the .deb's owners" "$(dpkg-deb --contents "$work"/*.deb | awk '{ print $2 }' | sort -u)" root/root
holds "the .deb's program" "$("$work/deb/usr/bin/feedgauge" --version)" feedgauge

old=$work/old
sysroot=build/tools/portable-x86_64/x86_64-conda-linux-gnu/sysroot
mkdir -p "$old"/{bin,dev,etc,lib64,proc,"opt/my tools",home}
mkdir -m 1777 "$old/tmp"
cp -L $sysroot/lib64/{ld-linux-x86-64.so.2,libc.so.6,libm.so.6,libdl.so.2,libpthread.so.0,librt.so.1} "$old/lib64"
cp build/tools/busybox/bin/busybox $sysroot/usr/bin/getconf "$old/bin"
chroot "$old" /bin/busybox --install -s /bin
tar -xf "$work"/*.tar.gz --strip-components=1 -C "$old/opt/my tools"
ln -s "/opt/my tools/bin/feedgauge" "$old/bin"
own="/opt/my tools/libexec/feedgauge"

# Every library is Debian's own file, and has its licence. So none is a stand-in.
mapfile -t bundled < <(programs_in "$old$own" | grep -v '^feedgauge')
mapfile -t originals < <(printf '%s\n' "${bundled[@]}" | sed -E 's,^(lib|glibc)/,,; s,^plugins,qt6/&,; s,^,/usr/lib/x86_64-linux-gnu/,' |
    xargs readlink -e)
same "the libraries' sums" "$(cd "$old$own" && cksum "${bundled[@]}" | cut -d' ' -f1)" "$(cksum "${originals[@]}" | cut -d' ' -f1)"
owners=$(dpkg-query --search "${originals[@]}" "${originals[@]#/usr}" 2>/dev/null | cut -d: -f1) || true
same "the libraries that have a package" "$(wc -l <<<"$owners")" "${#bundled[@]}"
for package in $owners; do
    [[ -s "$old/opt/my tools/share/doc/feedgauge/licences/$package" ]] || fail "$package has no licence"
done
same "the archive's programs" "$(programs_in "$old/opt/my tools" | grep -Ev '^libexec/feedgauge/(lib|glibc|plugins)/' | xargs)" \
    "$(echo libexec/feedgauge/feedgauge{,-agent,-agent-dynamic,-ld})"
same "NVIDIA's libraries" "$(find "$old" -name 'libcu[df]*' -o -name 'libnvidia*')" ""

# on_old_node [NAME=VALUE...] COMMAND..., as a user without rights.
on_old_node() {
    # shellcheck disable=SC2016 # They are the inner shell's.
    unshare --mount sh -c 'mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" &&
        exec chroot --userspec=4242:4242 "$0" /bin/env -i PATH=/bin HOME=/home FEEDGAUGE_INHIBIT= "$@"' "$old" "$@" 2>&1
}
mkdir "$old/home/disk" "$old/home/built"
cp "$build"/bin/feedgauge-agent{,-dynamic} "$old/home/built"
small_plan /home/disk local | iconv -t UTF-16 >"$old/home/plan.toml"
small_plan /home/disk local | sed 's/^cache.*/engine = "cufile"/' >"$old/home/gpu.toml"
chown -R 4242 "$old/home"

same "the root's C library" "$(on_old_node getconf GNU_LIBC_VERSION)" "glibc 2.28"
on_old_node FEEDGAUGE_AGENT="$own/feedgauge-agent-dynamic" feedgauge run /home/plan.toml --store /home/a.feedgauge
holds "the results" "$(on_old_node feedgauge results /home/a.feedgauge --json)" '"agent.build": "dynamic"'
on_old_node feedgauge report /home/a.feedgauge -o /home/a.pdf
holds "the report" "$(pdftotext "$old/home/a.pdf" -)" Disk
holds "the report's fonts" "$(pdffonts "$old/home/a.pdf")" Inter
holds "a node without CUDA" "$(on_old_node feedgauge check /home/gpu.toml)" libcuda.so
holds "an agent of this machine's compiler" "$(on_old_node FEEDGAUGE_AGENT=/home/built/feedgauge-agent feedgauge check /home/gpu.toml)" \
    "or newer, and the node has glibc 2.28. Use a feedgauge from \`./run package\`"
