#include "agents/probes/system_file.h"

#include "core/measure/descriptor.h"

#include <fcntl.h>

#include <array>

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

} // namespace fg
