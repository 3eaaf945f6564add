#include "core/measure/open_descriptors.h"

#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace fg {

std::vector<int> openDescriptors(int first)
{
    std::vector<int> found;
    if (DIR* const folder = opendir("/proc/self/fd")) {
        while (const dirent* const entry = readdir(folder)) {
            const auto number = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
            if (entry->d_name[0] != '.' && number >= first && number != dirfd(folder)) {
                found.push_back(number);
            }
        }
        closedir(folder);
    }
    return found;
}

void closeDescriptorsFrom(int first)
{
    // Linux has the call since 5.9.
    if (syscall(__NR_close_range, first, ~0U, 0) != 0) {
        std::ranges::for_each(openDescriptors(first), close);
    }
}

} // namespace fg
