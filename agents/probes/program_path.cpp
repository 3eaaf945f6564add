#include "agents/probes/program_path.h"

#include "core/measure/text.h"

#include <unistd.h>

#include <cstdlib>

namespace fg {

std::string programOnPath(std::string_view name)
{
    const char* folders = std::getenv("PATH");
    for (const std::string_view folder : split(folders != nullptr ? folders : "/usr/bin", ':')) {
        std::string path = std::string(folder).append("/").append(name);
        if (path.starts_with('/') && !folder.empty() && access(path.c_str(), X_OK) == 0) {
            return path;
        }
    }
    return {};
}

} // namespace fg
