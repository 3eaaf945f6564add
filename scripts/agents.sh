# shellcheck shell=bash
# The agents that go into packages: built apart, in build/agents-MACHINE, by cmake/PackagedAgents.cmake.
source scripts/packages.sh

agent_library_packages=(
    linux-libc-dev liburing-dev libnvme-dev libfmt-dev nlohmann-json3-dev libxxhash-dev libcurl4-openssl-dev libssl-dev
)

# unpack_agent_libraries MACHINE ARCHITECTURE. apt gets lists of its own, so the system's architectures stay as they are.
unpack_agent_libraries() {
    local folder=build/tools/libraries-$1 work package
    [[ $(cat "$folder/packages" 2>/dev/null) != "${agent_library_packages[*]}" ]] || return 0
    say "Unpacking Debian's libraries for $2 into $folder, without installing them."
    work=$(mktemp -d)
    mkdir -p "$work/lists/partial" build/tools
    ((EUID != 0)) || chown -R _apt "$work"
    local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Dir::State::status=/dev/null
        -o "APT::Architecture=$2" -o "APT::Architectures=$2")
    "${apt[@]}" update || say "Some package lists could not be fetched. Trying with the others."
    (cd "$work" && "${apt[@]}" download "${agent_library_packages[@]}") ||
        die "The libraries for $2 could not be downloaded, for the reason above. Check apt's sources, and try again."
    rm -rf "$folder"
    for package in "$work"/*.deb; do
        dpkg -x "$package" "$folder"
    done
    echo "${agent_library_packages[*]}" >"$folder/packages"
    rm -r "$work"
}

can_build_packages() {
    on_debian_12 && [[ $(uname -m) == x86_64 ]]
}

# Fails if conda-forge's compiler cannot be had.
set_up_x86_64_agents() {
    fetch_from_conda portable-x86_64 bin/x86_64-conda-linux-gnu-g++ gxx_linux-64=12 sysroot_linux-64=2.28 || return 1
    unpack_agent_libraries x86_64 amd64
}

set_up_aarch64_agents() {
    install_packages g++-aarch64-linux-gnu
    unpack_agent_libraries aarch64 arm64
}

# build_agents MACHINE TARGET...
build_agents() {
    local folder=build/agents-$1
    if [[ ! -f $folder/build.ninja ]] || ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$PWD" "$folder/CMakeCache.txt"; then
        cmake --fresh -S . -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
            "-DFEEDGAUGE_AGENTS_FOR=$1" >&2
    fi
    ninja -C "$folder" -j "$(job_count)" "${@:2}" >&2
}
