#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fg {

// Readers of /proc and /sys. What cannot be read is empty.

std::string readSystemFile(const std::string& path);
/// Without the space around it.
std::string readSystemValue(const std::string& path);
/// None also for a negative number, which is how the kernel says "unknown".
std::optional<std::uint64_t> readSystemNumber(const std::string& path);
/// The names in a folder, sorted.
std::vector<std::string> listSystemFolder(const std::string& path);
/// The path with every link resolved.
std::string resolvePath(const std::string& path);

std::string parentOf(const std::string& path);
std::string lastNameOf(const std::string& path);

} // namespace fg
