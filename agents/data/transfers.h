#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace fg {

// Each throws Error, naming `path`.

void readAll(int fd, std::span<char> data, std::uint64_t offset, const std::string& path);
void writeAll(int fd, std::span<const char> data, std::uint64_t offset, const std::string& path);
void flush(int fd, const std::string& path);

} // namespace fg
