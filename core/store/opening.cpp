#include "core/store/opening.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/store/writer_lock.h"

#include <fmt/core.h>
#include <sys/stat.h>

namespace fg {
namespace {

/// A writer that died in mid-commit has left a journal, which must be played back before the file can be read. Looking
/// must not alter the file, so that is done to a copy, which has no name once it is open.
std::unique_ptr<Database> openRecoveredCopy(const std::filesystem::path& file)
{
    const std::filesystem::path folder = std::filesystem::temp_directory_path() / ("feedgauge-" + randomUuid());
    const auto remove = [](const std::filesystem::path* path) {
        std::error_code ignored;
        std::filesystem::remove_all(*path, ignored);
    };
    const std::unique_ptr<const std::filesystem::path, decltype(remove)> cleanUp(&folder);
    try {
        mkdir(folder.c_str(), 0700);
        for (const std::string suffix : {"", "-journal"}) {
            std::filesystem::copy_file(sidecarOf(file, suffix), folder / ("copy" + suffix));
            std::filesystem::permissions(folder / ("copy" + suffix), std::filesystem::perms::owner_all);
        }
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(
            fmt::format("cannot read {}: its writer died in mid-commit, and no copy could be made to repair ({}). "
                        "Run its plan again, which repairs it in place.",
                        file.string(), error.code().message()));
    }
    auto database = std::make_unique<Database>(file, Database::Mode::Write, folder / "copy");
    database->run("SELECT count(*) FROM sqlite_schema");
    return database;
}

void requireFile(const std::filesystem::path& file)
{
    if (std::error_code failure; !std::filesystem::is_regular_file(file, failure)) {
        throw BadInput(fmt::format("cannot read {}: {}. Name an evaluation that `feedgauge run` has written.",
                                   file.string(), failure ? failure.message() : "it is not a file"));
    }
}

} // namespace

Opening openToRead(const std::filesystem::path& file, bool hasWriter)
{
    requireFile(file);
    if (std::error_code ignored; hasWriter || std::filesystem::exists(sidecarOf(file, "-wal"), ignored)) {
        return {.database = std::make_unique<Database>(file, Database::Mode::Read)};
    }
    // With no writer and no log, the file holds everything. Saying so keeps SQLite from making a log of its own for a
    // file that was left in WAL mode, which would litter the folder, or fail on read-only media.
    Opening opening{.lock = std::make_unique<Database>(file, Database::Mode::ReadUnchanging)};
    opening.database = opening.lock->holdStill() ? std::make_unique<Database>(file, Database::Mode::ReadUnchanging)
                                                 : openRecoveredCopy(file);
    return opening;
}

} // namespace fg
