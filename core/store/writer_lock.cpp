#include "core/store/writer_lock.h"

#include "core/measure/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

namespace fg {

std::filesystem::path sidecarOf(const std::filesystem::path& evaluation, std::string_view suffix)
{
    std::error_code failure;
    std::filesystem::path path = std::filesystem::weakly_canonical(evaluation, failure);
    path = failure ? evaluation : path;
    return path += suffix;
}

WriterLock::WriterLock(const std::filesystem::path& evaluation) : path_(sidecarOf(evaluation, "-lock"))
{
    // The last writer may remove the file between our opening it and locking it.
    for (struct stat status{}; !file_ || (fstat(file_.get(), &status) == 0 && status.st_nlink == 0);) {
        file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
        if (!file_) {
            throw BadInput(fmt::format("cannot write {}: {}. Choose a folder that exists and that you can write to.",
                                       evaluation.string(), systemMessage(errno)));
        }
        struct flock whole{.l_type = F_WRLCK};
        if (fcntl(file_.get(), F_OFD_SETLK, &whole) != 0) {
            throw Error(errno == EAGAIN || errno == EACCES
                            ? fmt::format("cannot write {}: another feedgauge is writing it. Wait for that one to "
                                          "finish, or store this plan in another file.",
                                          evaluation.string())
                            : fmt::format("cannot lock {}: {}. Store the evaluation on a local disk.",
                                          evaluation.string(), systemMessage(errno)));
        }
    }
}

WriterLock::~WriterLock()
{
    unlink(path_.c_str());
}

bool WriterLock::isHeld(const std::filesystem::path& evaluation)
{
    const Descriptor file(open(sidecarOf(evaluation, "-lock").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct flock whole{.l_type = F_RDLCK};
    return file && fcntl(file.get(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

} // namespace fg
