#include "core/store/amendment.h"

#include "core/measure/error.h"
#include "core/store/capacity.h"
#include "core/store/schema.h"
#include "core/store/writer_lock.h"

#include <fmt/core.h>
#include <unistd.h>

namespace fg {
namespace {

Database openToAmend(const std::filesystem::path& evaluation)
{
    requireWritable(evaluation);
    return Database(evaluation, Database::Mode::Amend);
}

} // namespace

void requireWritable(const std::filesystem::path& evaluation)
{
    using std::filesystem::perms;
    std::error_code failure;
    const std::filesystem::file_status status = std::filesystem::status(evaluation, failure);
    if (!std::filesystem::is_regular_file(status)) {
        throw BadInput(fmt::format("cannot write {}: {}. Check its name, and whether it was moved or deleted.",
                                   evaluation.string(), failure ? failure.message() : "it is not a file"));
    }
    // Root could write it all the same, but whoever archived it meant it to stay as it is.
    const bool marked =
        (status.permissions() & (perms::owner_write | perms::group_write | perms::others_write)) == perms::none;
    if (marked || access(evaluation.c_str(), W_OK) != 0) {
        throw BadInput(
            fmt::format("cannot write {}: it is read-only. Make it writable, or work on a copy.", evaluation.string()));
    }
}

Amendment::Amendment(const std::filesystem::path& evaluation) : database_(openToAmend(evaluation))
{
    requireReadable(database_);
    database_.script("BEGIN IMMEDIATE");
}

void Amendment::commit()
{
    requireRoomToCommit(database_);
    database_.script("COMMIT");
    if (!WriterLock::isHeld(database_.file())) {
        foldLog();
    }
}

void Amendment::foldLog()
{
    // A reader can keep us from it, and no harm is done.
    database_.tryScript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
}

} // namespace fg
