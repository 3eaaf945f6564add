#include "core/store/new_file.h"

#include "core/measure/descriptor.h"
#include "core/measure/error.h"
#include "core/measure/hash.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdio>

namespace fg {
namespace {

bool isTaken(const std::filesystem::path& file)
{
    std::error_code unknown;
    return std::filesystem::exists(std::filesystem::symlink_status(file, unknown));
}

} // namespace

NewFile::NewFile(std::filesystem::path file)
    : file_(std::move(file)), draft_(file_.parent_path() / ("feedgauge-" + randomUuid() + ".part"))
{
    if (isTaken(file_)) {
        refuse(EEXIST);
    }
    if (!Descriptor(open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666))) {
        refuse(errno);
    }
}

NewFile::~NewFile()
{
    unlink(draft_.c_str());
}

void NewFile::publish()
{
    if (renameat2(AT_FDCWD, draft_.c_str(), AT_FDCWD, file_.c_str(), RENAME_NOREPLACE) == 0) {
        return;
    }
    // Network file systems do not know the flag.
    if (isTaken(file_)) {
        refuse(EEXIST);
    }
    if (std::rename(draft_.c_str(), file_.c_str()) != 0) {
        refuse(errno);
    }
}

void NewFile::refuse(int cause) const
{
    throw BadInput(cause == EEXIST
                       ? fmt::format("cannot write {}: it is there already. Choose another name, or remove it first.",
                                     file_.string())
                       : fmt::format("cannot write {}: {}. Choose a folder that exists and that you can write to.",
                                     file_.string(), systemMessage(cause)));
}

} // namespace fg
