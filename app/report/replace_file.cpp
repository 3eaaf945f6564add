#include "app/report/replace_file.h"

#include "core/measure/error.h"
#include "core/measure/whole_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

namespace fg {
namespace {

namespace fs = std::filesystem;

fs::path folderOf(const fs::path& file)
{
    return file.has_parent_path() ? file.parent_path() : ".";
}

} // namespace

void requireReplaceable(const fs::path& file)
{
    const auto refuse = [&](const std::string& why) {
        throw BadInput(fmt::format("cannot write {}: {}.", file.string(), why));
    };
    std::error_code unknown;
    const fs::file_status status = fs::status(file, unknown);
    const fs::path folder = folderOf(behindLinks(file));
    if (fs::is_directory(status)) {
        refuse(fmt::format("it is a folder. Name a file in it, such as {}", (file / "report.pdf").string()));
    }
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        refuse("it is not an ordinary file. Choose another name");
    }
    if (unknown == std::errc::filename_too_long) {
        refuse("the name is too long. Choose a shorter one");
    }
    if (!fs::is_directory(folder, unknown) && unknown != std::errc::permission_denied) {
        refuse(fmt::format("there is no folder {}. Make it first, or choose another", folder.string()));
    }
    if (access(folder.c_str(), W_OK | X_OK) != 0) {
        refuse(systemMessage(errno) + ". Choose a folder that you can write to");
    }
    if (fs::exists(status) && access(file.c_str(), W_OK) != 0) {
        refuse("it is read-only. Choose another name, or remove it first");
    }
}

void replaceFile(const fs::path& file, std::string_view bytes)
{
    requireReplaceable(file);
    if (const int cause = writeWholeFile(file, bytes); cause != 0) {
        throw Error(fmt::format("cannot write {}: {}. Any earlier file of that name is unchanged. Make room, or choose "
                                "another folder.",
                                file.string(), systemMessage(cause)));
    }
}

} // namespace fg
