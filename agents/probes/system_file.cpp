#include "agents/probes/system_file.h"

#include "core/measure/descriptor.h"
#include "core/measure/text.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <memory>

namespace fg {

std::string readSystemFile(const std::string& path)
{
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text;
    std::array<char, 4096> chunk{};
    for (ssize_t got = 0; file && (got = read(file.get(), chunk.data(), chunk.size())) > 0;) {
        text.append(chunk.data(), static_cast<std::size_t>(got));
    }
    return text;
}

std::string readSystemValue(const std::string& path)
{
    return std::string(trim(readSystemFile(path)));
}

std::optional<std::uint64_t> readSystemNumber(const std::string& path)
{
    const std::string text = readSystemValue(path);
    std::uint64_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) {
        return std::nullopt;
    }
    return number;
}

std::vector<std::string> listSystemFolder(const std::string& path)
{
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(path.c_str()), closedir);
    std::vector<std::string> names;
    for (const dirent* entry = nullptr; listing && (entry = readdir(listing.get())) != nullptr;) {
        if (entry->d_name[0] != '.') {
            names.emplace_back(entry->d_name);
        }
    }
    std::ranges::sort(names);
    return names;
}

std::string resolvePath(const std::string& path)
{
    std::array<char, PATH_MAX> resolved{};
    return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : "";
}

std::string parentOf(const std::string& path)
{
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "" : path.substr(0, slash);
}

std::string lastNameOf(const std::string& path)
{
    return path.substr(path.rfind('/') + 1);
}

} // namespace fg
