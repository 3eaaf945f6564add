#include "core/measure/whole_file.h"

#include "core/measure/descriptor.h"
#include "core/measure/hash.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <tuple>

namespace fg {
namespace {

namespace fs = std::filesystem;

/// False with errno set. QSaveFile would do, but that it renames a draft whose last block or whose sync failed.
bool fill(const Descriptor& draft, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(draft.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    return ::fsync(draft.get()) == 0;
}

} // namespace

fs::path behindLinks(const fs::path& file)
{
    std::error_code absent;
    const fs::path real = fs::canonical(file, absent);
    return absent ? file : real;
}

int writeWholeFile(const fs::path& file, std::string_view bytes)
{
    const fs::path target = behindLinks(file);
    struct stat earlier{};
    const bool exists = ::stat(target.c_str(), &earlier) == 0;
    // A rename would replace these too.
    if (exists && !S_ISREG(earlier.st_mode)) {
        return S_ISDIR(earlier.st_mode) ? EISDIR : EINVAL;
    }
    if (exists && ::access(target.c_str(), W_OK) != 0) {
        return errno;
    }

    const fs::path name = fs::path(target).replace_filename("feedgauge-" + randomUuid() + ".part");
    const Descriptor draft(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!draft) {
        return errno;
    }
    if (exists) {
        // Some file systems have neither owners nor modes.
        std::ignore = ::fchown(draft.get(), earlier.st_uid, earlier.st_gid);
        std::ignore = ::fchmod(draft.get(), earlier.st_mode & ACCESSPERMS);
    }
    if (!fill(draft, bytes) || ::rename(name.c_str(), target.c_str()) != 0) {
        const int cause = errno;
        ::unlink(name.c_str());
        return cause;
    }
    return 0;
}

} // namespace fg
