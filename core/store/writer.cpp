#include "core/store/writer.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/record/mixes.h"
#include "core/store/capacity.h"
#include "core/store/digest.h"
#include "core/store/margin_rows.h"
#include "core/store/reader.h"
#include "core/store/roll_ups.h"
#include "core/store/run_rows.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <thread>

namespace fg {
namespace {

/// WAL needs memory shared between all who open the file, which only a local file system can promise.
bool isOnLocalDisk(const std::filesystem::path& file)
{
    constexpr std::int64_t zfsMagic = 0x2fc12fc1;
    constexpr auto local =
        std::to_array<std::int64_t>({EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                                     TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC, zfsMagic});
    struct statfs system{};
    return statfs(file.c_str(), &system) == 0 && std::ranges::find(local, system.f_type) != local.end();
}

/// None when the file cannot be read by its name, as after a move. Readers then work the digest out themselves.
std::optional<Digest> digestOf(const std::filesystem::path& file, RunId id)
{
    try {
        const StoreReader store(file);
        const std::optional<Run> run = store.run(id);
        return run ? std::optional(Digester(store).compute(*run)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

StoreWriter::StoreWriter(const std::filesystem::path& file)
    : lock_(file), database_(std::make_unique<Database>(file, Database::Mode::Write))
{
    bringUpToDate(*database_);
    // A file whose runs cannot be listed is refused before anything in it changes.
    selectRuns(*database_, {});
    if (isOnLocalDisk(file)) {
        // Each commit is copied into the file at once, so that after a crash the file is of use even without its log.
        database_->script("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 1");
    } else {
        database_->script("PRAGMA journal_mode = DELETE");
    }
    // Each node appends to pages of its own in three tables, which must all stay in memory.
    database_->script("PRAGMA cache_size = -16000");
    begin();
    database_->run("INSERT INTO evaluation (uuid, title) SELECT ?, '' WHERE NOT EXISTS (SELECT 1 FROM evaluation)",
                   randomUuid());
    database_->run("UPDATE run SET state = ? WHERE state = ?", nameOf(RunState::Interrupted),
                   nameOf(RunState::Running));
    if (Query row = database_->query("SELECT uuid FROM evaluation"); row.next()) {
        uuid_ = row.text(0);
    }
    commit();
}

StoreWriter::~StoreWriter()
{
    if (inTransaction_) {
        database_->tryScript("ROLLBACK");
    }
    database_->tryScript("PRAGMA busy_timeout = 0");
    // This fails while a reader has the file open, and readers keep it only for a moment.
    for (int attempt = 0; attempt < 100 && !database_->tryScript("PRAGMA journal_mode = DELETE"); ++attempt) {
        std::this_thread::sleep_for(20ms);
    }
}

std::vector<Run> StoreWriter::runs() const
{
    return selectRuns(*database_, selectExclusions(*database_));
}

void StoreWriter::begin()
{
    if (!inTransaction_) {
        database_->run("BEGIN IMMEDIATE");
        inTransaction_ = true;
    }
}

void StoreWriter::commit()
{
    if (inTransaction_) {
        database_->run("COMMIT");
        inTransaction_ = false;
    }
}

void StoreWriter::flush()
{
    inTransaction_ = inTransaction_ && (isBehind() || !database_->tryCommit());
}

void StoreWriter::adoptPlan(const std::string& title, const std::string& text, std::span<const std::string> candidates)
{
    begin();
    database_->run("INSERT OR IGNORE INTO plan (text) VALUES (?)", text);
    plan_ = database_->number("SELECT id FROM plan WHERE text = ?", text);
    database_->run("UPDATE evaluation SET title = ?, plan = ?", title, plan_);
    for (const std::string& name : candidates) {
        database_->run("INSERT OR IGNORE INTO candidate (name) VALUES (?)", name);
    }
    requireRoomToCommit(*database_);
    commit();
}

RunId StoreWriter::beginRun(const Run& run)
{
    begin();
    run_ = insertRun(*database_, run, plan_);
    requireRoomToCommit(*database_);
    commit();
    openStreams(run);
    return run_;
}

void StoreWriter::beginAgain(const Run& run)
{
    begin();
    run_ = run.id;
    for (Query row = database_->query("SELECT stream, node, count(*) FROM interval WHERE run = ? AND span = 1 AND node "
                                      ">= 0 GROUP BY stream, node",
                                      run_);
         row.next();) {
        owed_[{row.number(0), row.number(1)}] = row.number(2);
    }
    // Notes have moved with the end of warm-up, and will again.
    const Duration warmup(database_->number("SELECT warmup_ns FROM stream WHERE run = ? AND stream = 0", run_));
    database_->run("UPDATE note SET at_ns = at_ns + ? WHERE run = ?", warmup - run.streams.at(0).timeline.warmup, run_);
    const std::int64_t plan = database_->number("SELECT plan FROM run WHERE id = ?", run_);
    deleteRun(*database_, run_);
    insertRun(*database_, run, plan, run_);
    openStreams(run);
}

void StoreWriter::openStreams(const Run& run)
{
    streams_.clear();
    for (std::uint32_t stream = 0; stream < run.streams.size(); ++stream) {
        streams_.push_back(std::make_unique<RollUps>(*database_, run_, stream, nodesOfStream(run, stream).size()));
    }
}

void StoreWriter::add(std::size_t node, const Interval& interval)
{
    begin();
    streams_.at(interval.stream)->add(node, interval);
    if (const auto owed = owed_.find({interval.stream, node}); owed != owed_.end() && --owed->second == 0) {
        owed_.erase(owed);
    }
}

void StoreWriter::setFacts(std::size_t node, const Facts& facts)
{
    begin();
    for (const auto& [name, value] : facts) {
        database_->run("INSERT OR REPLACE INTO fact VALUES (?, ?, ?, ?)", run_, node, name, value);
    }
}

void StoreWriter::setDuration(std::uint32_t stream, Duration duration)
{
    begin();
    database_->run("UPDATE stream SET duration_ns = ? WHERE run = ? AND stream = ?", duration, run_, stream);
}

void StoreWriter::shiftWarmup(std::uint32_t stream, std::int64_t ticks)
{
    if (ticks == 0) {
        return;
    }
    begin();
    const Duration interval(
        database_->number("UPDATE stream SET warmup_ns = warmup_ns - ? * interval_ns WHERE run = ? AND stream = ? "
                          "RETURNING interval_ns",
                          ticks, run_, stream));
    shiftTicks(*database_, run_, stream, ticks, interval);
    if (stream == 0) {
        database_->run("UPDATE note SET at_ns = at_ns + ? WHERE run = ?", ticks * interval, run_);
    }
}

void StoreWriter::endRun(RunState state, const std::string& error)
{
    if (isBehind()) {
        owed_.clear();
        streams_.clear();
        inTransaction_ = false;
        database_->run("ROLLBACK");
        return;
    }
    begin();
    for (const std::unique_ptr<RollUps>& stream : streams_) {
        stream->finish();
    }
    streams_.clear();
    database_->run("UPDATE run SET state = ?, error = ? WHERE id = ?", nameOf(state), error, run_);
    commit();

    // Outside a transaction, as a long run takes many seconds to read and notes may be written meanwhile.
    if (const std::optional<Digest> digest = digestOf(database_->file(), run_)) {
        begin();
        recordDigest(*database_, run_, *digest);
        commit();
    }
}

} // namespace fg
