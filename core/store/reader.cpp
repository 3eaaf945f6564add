#include "core/store/reader.h"

#include "core/measure/hash.h"
#include "core/store/run_rows.h"
#include "core/store/schema.h"
#include "core/store/series_rows.h"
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

std::unique_ptr<Database> openToRead(const std::filesystem::path& file, bool hasWriter)
{
    std::error_code failure;
    if (!std::filesystem::is_regular_file(file, failure)) {
        throw BadInput(fmt::format("cannot read {}: {}. Name an evaluation that `feedgauge run` has written.",
                                   file.string(), failure ? failure.message() : "it is not a file"));
    }
    if (!hasWriter && std::filesystem::exists(sidecarOf(file, "-journal"), failure)) {
        return openRecoveredCopy(file);
    }
    // With no writer and no log, the file holds everything. Saying so keeps SQLite from making a log of its own for a
    // file that was left in WAL mode, which would litter the folder, or fail on read-only media.
    const bool alone = !hasWriter && !std::filesystem::exists(sidecarOf(file, "-wal"), failure);
    return std::make_unique<Database>(file, alone ? Database::Mode::ReadUnchanging : Database::Mode::Read);
}

std::int64_t keyOf(std::optional<std::size_t> node)
{
    return node ? static_cast<std::int64_t>(*node) : pooledNode;
}

/// Adds [from, to) to `sum`: the roll-ups of this level that lie inside it, and finer ones for what those leave.
void gather(Database& database, SeriesKey key, std::size_t level, std::int64_t from, std::int64_t to, Interval& sum)
{
    key.span = level == 0 ? 1 : rollUpSpans.at(level - 1);
    for (const IntervalRow& row : selectIntervals(database, key, from, to)) {
        if (row.interval.tick >= from && row.interval.tick + row.ticks <= to) {
            if (level > 0 && from < row.interval.tick) {
                gather(database, key, level - 1, from, row.interval.tick, sum);
            }
            sum.append(row.interval);
            from = row.interval.tick + row.ticks;
        }
    }
    if (level > 0 && from < to) {
        gather(database, key, level - 1, from, to, sum);
    }
}

} // namespace

StoreReader::StoreReader(const std::filesystem::path& file)
    : hasWriter_(WriterLock::isHeld(file)), database_(openToRead(file, hasWriter_))
{
    database_->script("BEGIN");
    requireReadable(*database_);
}

StoreReader::~StoreReader() = default;

std::string StoreReader::title() const
{
    Query row = database_->query("SELECT title FROM evaluation");
    return row.next() ? row.text(0) : "";
}

std::vector<std::string> StoreReader::candidates() const
{
    std::vector<std::string> names;
    Query row = database_->query("SELECT name FROM candidate ORDER BY id");
    while (row.next()) {
        names.push_back(row.text(0));
    }
    return names;
}

std::vector<Run> StoreReader::runs() const
{
    std::vector<Run> runs = selectRuns(*database_);
    for (Run& run : runs) {
        if (run.state == RunState::Running && !hasWriter_) {
            run.state = RunState::Interrupted;
        }
    }
    return runs;
}

std::vector<Interval> StoreReader::ticks(RunId run, std::uint32_t stream, std::optional<std::size_t> node) const
{
    std::vector<Interval> ticks;
    for (IntervalRow& row : selectIntervals(*database_, {run, stream, 1, keyOf(node)}, INT32_MIN, INT32_MAX)) {
        ticks.push_back(std::move(row.interval));
    }
    return ticks;
}

std::int64_t StoreReader::pooledEnd(RunId run, std::uint32_t stream) const
{
    return database_->number("SELECT tick + 1 FROM interval WHERE run = ? AND stream = ? AND span = 1 AND node = ? AND "
                             "tick BETWEEN 0 AND ? ORDER BY tick DESC LIMIT 1",
                             run, stream, pooledNode, INT32_MAX);
}

Interval StoreReader::merged(RunId run, std::uint32_t stream, std::optional<std::size_t> node, std::int64_t from,
                             std::int64_t to) const
{
    Interval sum{.stream = stream, .tick = from};
    gather(*database_, {run, stream, 1, keyOf(node)}, rollUpSpans.size(), from, to, sum);
    return sum;
}

} // namespace fg
