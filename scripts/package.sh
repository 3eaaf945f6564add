#!/usr/bin/env bash
# package.sh BUILD OUT [NAME=AGENT...]: the .deb and the portable archive of a build, in the folder OUT.
# Each AGENT goes in under its NAME, beside the build's own agents or in the place of one.
set -euo pipefail
umask 022

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$(readlink -f "$1")
mkdir -p "$2"
out=$(readlink -f "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

version=$("$build/bin/feedgauge" --version | awk '{ print $2 }')
name=feedgauge-$version-linux-$(uname -m)
tree=$work/$name
own=$tree/libexec/feedgauge
system=/usr/lib/$(uname -m)-linux-gnu

# Their code is inside the programs: as headers, or linked statically into the agents.
built_in_packages=(
    libc6 libstdc++6 liburing-dev libnvme-dev libfmt-dev nlohmann-json3-dev libxxhash-dev libcli11-dev libboost1.74-dev
    libtomlplusplus-dev
)
qt_plugins=(platforms/libqxcb.so platforms/libqoffscreen.so platforminputcontexts/libcomposeplatforminputcontextplugin.so)
fonts=(
    /usr/share/fonts/opentype/inter/Inter-{Regular,Italic,Medium,SemiBold,Bold}.otf
    /usr/share/fonts/truetype/dejavu/DejaVuSans{,Mono,Mono-Bold}.ttf
)
# What the system's plug-ins for users and hosts may ask of glibc. Its own copies would not suit our loader.
glibc_parts=(libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 libresolv.so.2 librt.so.1 libutil.so.1 libnss_{compat,dns,files}.so.2)
charsets=(UTF-16 CP1252)

# add_licences PACKAGE...
add_licences() {
    local package folder=$tree/share/doc/feedgauge/licences
    mkdir -p "$folder"
    for package; do
        cp "/usr/share/doc/$package/copyright" "$folder/$package"
    done
    # shellcheck disable=SC2016 # The fields are dpkg's.
    dpkg-query --show --showformat '${Package}: Debian source package ${source:Package} ${source:Version}\n' "$@" \
        >>"$folder/SOURCES"
    sort -u -o "$folder/SOURCES" "$folder/SOURCES"
}

# packages_of FILE... Debian lists some files under /lib, and some under /usr/lib.
packages_of() {
    local files
    mapfile -t files < <(readlink -f "$@")
    { dpkg-query --search "${files[@]}" "${files[@]#/usr}" 2>/dev/null || true; } | cut -d: -f1 | sort -u
}

make_tree() {
    local agent
    cmake --install "$build" --prefix "$tree" --strip >/dev/null
    for agent; do
        install -m 755 "${agent#*=}" "$own/${agent%%=*}"
    done
    gzip -9n "$tree/share/man/man1/feedgauge.1"
    add_licences "${built_in_packages[@]}"
    cp "$root/LICENSE" "$tree/share/doc/feedgauge/copyright"
}

make_deb() {
    local depends
    mkdir "$work/debian"
    touch "$work/debian/control" # dpkg-shlibdeps insists on one.
    depends=$(cd "$work" && dpkg-shlibdeps -O "$own/feedgauge" 2>/dev/null)
    cpack --config "$root/cmake/Deb.cmake" -B "$work/deb" -R "$version" -D "CPACK_INSTALLED_DIRECTORIES=$tree;/usr" \
        -D "CPACK_DEBIAN_PACKAGE_DEPENDS=${depends#*=}, qt6-qpa-plugins, fonts-inter, fonts-dejavu-core" >/dev/null
    mv "$work"/deb/*.deb "$out"
    echo "$out/feedgauge_${version}_$(dpkg --print-architecture).deb"
}

# Fills `bundled` with the system's files that it takes.
bundle() {
    local plugin library charset libraries
    mkdir -p "$own"/{lib,fonts,glibc/gconv}
    for plugin in "${qt_plugins[@]}"; do
        install -D -m 644 "$system/qt6/plugins/$plugin" "$own/plugins/$plugin"
        bundled+=("$system/qt6/plugins/$plugin")
    done
    libraries=$(env -u LD_LIBRARY_PATH ldd "$own/feedgauge" "${bundled[@]}" | awk '$2 == "=>" { print $3 }' | sort -u)
    for library in $libraries; do
        [[ " ${glibc_parts[*]} " == *" ${library##*/} "* ]] || cp "$library" "$own/lib"
        bundled+=("$library")
    done
    cp "${glibc_parts[@]/#/$system/}" "$own/glibc"
    cp "$(patchelf --print-interpreter "$own/feedgauge")" "$own/feedgauge-ld"
    for charset in "${charsets[@]}"; do
        cp "$system/gconv/$charset.so" "$own/glibc/gconv"
        grep -E "^(alias|module).*\s$charset" "$system/gconv/gconv-modules" >>"$own/glibc/gconv/gconv-modules"
    done
    cp "${fonts[@]}" "$own/fonts"
    bundled+=("${fonts[@]}")
}

make_archive() {
    local bundled=() packages
    bundle
    packages=$(packages_of "${bundled[@]}")
    # shellcheck disable=SC2086 # One package a word.
    add_licences $packages
    cp -rL /usr/share/common-licenses "$tree/share/doc/feedgauge/licences/common"
    # The older kind of path also serves the libraries' libraries, and comes before a site's LD_LIBRARY_PATH.
    # shellcheck disable=SC2016 # It is for the loader.
    patchelf --force-rpath --set-rpath '$ORIGIN/lib' "$own/feedgauge"
    cp "$root"/resources/portable/{qt.conf,fonts.conf} "$own"
    rm "$tree/bin/feedgauge"
    install -m 755 "$root/resources/portable/launch.sh" "$tree/bin/feedgauge"
    tar --create --gzip --file "$out/$name.tar.gz" --owner=0 --group=0 --numeric-owner --sort=name -C "$work" "$name"
    echo "$out/$name.tar.gz"
}

make_tree "${@:3}"
make_deb
make_archive
