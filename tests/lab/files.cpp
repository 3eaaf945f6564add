#include "tests/lab/files.h"

#include "core/measure/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace fg::lab {

namespace fs = std::filesystem;

TempDir::TempDir()
{
    std::string name = fs::temp_directory_path() / "feedgauge-lab-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) {
        throw Error(fmt::format("cannot make {}: {}. Set TMPDIR to a writable folder.", name, systemMessage(errno)));
    }
    path_ = name;
}

TempDir::~TempDir()
{
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string readFile(const fs::path& file)
{
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    return std::move(text).str();
}

void writeFile(const fs::path& file, std::string_view text)
{
    fs::create_directories(file.parent_path());
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) {
        throw Error(fmt::format("cannot write {}: {}.", file.string(), systemMessage(errno)));
    }
}

void writeScript(const fs::path& file, std::string_view commands)
{
    writeFile(file, fmt::format("#!/bin/sh\n{}\n", commands));
    fs::permissions(file, fs::perms::owner_all);
}

fs::path binary(std::string_view name)
{
    const fs::path build = FEEDGAUGE_BUILD_DIR;
    const fs::path ofTheLab = build / "tests/bin" / name;
    return fs::exists(ofTheLab) ? ofTheLab : build / "bin" / name;
}

} // namespace fg::lab
