#include "app/report/replace_file.h"

#include "core/measure/descriptor.h"
#include "core/measure/error.h"
#include "core/measure/hash.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>

namespace fg {
namespace {

namespace fs = std::filesystem;

fs::path behindLinks(const fs::path& file)
{
    std::error_code failed;
    const fs::path real = fs::canonical(file, failed);
    return failed ? file : real;
}

fs::path folderOf(const fs::path& file)
{
    return file.has_parent_path() ? file.parent_path() : ".";
}

/// False with errno set. QSaveFile would do, but that it renames a draft whose last block or whose sync failed.
bool fill(Descriptor draft, std::string_view bytes, const fs::path& earlier)
{
    if (struct stat status{}; draft && stat(earlier.c_str(), &status) == 0) {
        fchmod(draft.get(), status.st_mode & ACCESSPERMS); // Some file systems have no permissions.
    }
    while (draft && !bytes.empty()) {
        const ssize_t written = write(draft.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    return draft && fsync(draft.get()) == 0;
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
    const fs::path target = behindLinks(file);
    const fs::path draft = folderOf(target) / ("feedgauge-" + randomUuid() + ".part");
    if (!fill(Descriptor(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)), bytes, target) ||
        std::rename(draft.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        unlink(draft.c_str());
        throw Error(fmt::format("cannot write {}: {}. Any earlier file of that name is unchanged. Make room, or choose "
                                "another folder.",
                                file.string(), systemMessage(cause)));
    }
}

} // namespace fg
