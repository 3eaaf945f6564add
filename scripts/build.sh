# shellcheck shell=bash
# Configuring and building, all in build/.
source scripts/packages.sh

is_configured() {
    [[ -f build/build.ninja ]] && grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$PWD" build/CMakeCache.txt
}

# configure ON|OFF, for the tests. They are off until asked for, since their libraries are not installed before.
configure() {
    local options=(--preset default --log-level=WARNING "-DFEEDGAUGE_TESTS=$1")
    is_configured || options+=(--fresh) # CMake refuses the cache of a checkout that has moved.
    on_debian_12 || options+=(-DFEEDGAUGE_WERROR=OFF) # Another compiler's new warnings should not stop a user.
    cmake "${options[@]}" >&2
}

configure_with_tests() {
    if ! is_configured || ! grep -qx 'FEEDGAUGE_TESTS:BOOL=ON' build/CMakeCache.txt; then
        configure ON
    fi
}

build_targets() {
    ninja -C build -j "$(job_count)" "$@" >&2
}

build_programs() {
    set_up_programs
    is_configured || configure OFF
    build_targets programs
}

build_tests() {
    set_up_tests
    configure_with_tests
    build_targets all
}

build_bench() {
    set_up_bench
    configure_with_tests
    build_targets feedgauge-bench
}
