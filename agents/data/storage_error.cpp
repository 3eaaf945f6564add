#include "agents/data/storage_error.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

std::string_view nextStep(int code)
{
    switch (code) {
    case EROFS:
        return "Mount it read-write, or give the candidate a path that can be written.";
    case EACCES:
    case EPERM:
        return "Give this user write access there, or change the candidate's path.";
    case ENOSPC:
    case EDQUOT:
        return "Make the workload smaller, or run `feedgauge clean`.";
    case EINVAL:
        return "If the file system refuses O_DIRECT or this alignment, set cache = \"cold\", or use a multiple of "
               "4KiB.";
    case EMFILE:
        return "Raise the node's limit on open files (ulimit -n), or use fewer readers.";
    case ELOOP:
    case ENOTDIR:
        return "A link or a file stands where feedgauge keeps its data; remove it.";
    default:
        return "Look at the storage and at the node's kernel log (dmesg), then run again.";
    }
}

} // namespace

Error storageError(std::string_view action, std::string_view object, int code)
{
    return Error{fmt::format("cannot {} {}: {}. {}", action, object, systemMessage(code), nextStep(code))};
}

} // namespace fg
