#include "core/store/import_parcel.h"

#include "core/measure/hash.h"
#include "core/record/imported.h"
#include "core/store/amendment.h"
#include "core/store/digest.h"
#include "core/store/merge.h"
#include "core/store/new_file.h"
#include "core/store/reader.h"
#include "core/store/roll_ups.h"
#include "core/store/run_rows.h"
#include "core/store/term_rows.h"
#include "core/store/writer.h"

#include <fmt/core.h>

namespace fg {
namespace {

namespace fs = std::filesystem;

void insertItem(Database& database, const ImportParcel::Item& item, std::int64_t plan, const std::stop_token& stop)
{
    const RunId id = insertRun(database, item.run, plan);
    RollUps rollUps(database, id, 0, 1);
    for (const Interval& tick : item.ticks) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        rollUps.add(0, tick);
    }
    rollUps.finish();
    // They were written as the first node's too, which they are only if it was alone.
    if (knownNodeCount(item.run) != 1U || item.ticks.empty() || isReported(item.ticks.front())) {
        for (const char* sql :
             {"DELETE FROM interval WHERE run = ? AND node = 0", "DELETE FROM series WHERE run = ? AND node = 0",
              "DELETE FROM counter WHERE run = ? AND node = 0"}) {
            database.run(sql, id);
        }
    }
}

/// As an evaluation of its own, since a run's digest can be worked out only once it is committed.
void writeParcel(const fs::path& name, const fs::path& draft, const ImportParcel& parcel, const std::stop_token& stop)
{
    Database database(name, Database::Mode::Amend, draft);
    database.script("PRAGMA journal_mode = MEMORY");
    bringUpToDate(database);
    database.script("BEGIN");
    database.run("INSERT INTO evaluation (uuid, title) VALUES (?, '')", randomUuid());
    database.run("INSERT INTO candidate (name) VALUES (?)", parcel.candidate);
    const std::int64_t plan = database.number("INSERT INTO plan (text) VALUES ('') RETURNING id");
    for (const ImportParcel::Item& item : parcel.runs) {
        insertItem(database, item, plan, stop);
    }
    for (const Term& claim : parcel.claims) {
        insertTerm(database, stamped(database, claim, nullptr));
    }
    for (const auto& [source, bytes] : parcel.sources) {
        insertSource(database, source, bytes);
    }
    database.script("COMMIT");

    std::map<RunId, Digest> digests;
    {
        const StoreReader store(draft);
        for (const Run& run : store.runs()) {
            digests[run.id] = Digester(store, stop).compute(run);
        }
    }
    database.script("BEGIN");
    for (const auto& [run, digest] : digests) {
        recordDigest(database, run, digest);
    }
    database.script("COMMIT");
}

} // namespace

void storeParcel(const fs::path& evaluation, const ImportParcel& parcel, const std::stop_token& stop,
                 const std::function<void(double)>& progress)
{
    std::error_code unknown;
    if (!fs::exists(evaluation, unknown)) {
        NewFile file(evaluation);
        writeParcel(evaluation, file.draft(), parcel, stop);
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        file.publish();
        return;
    }
    requireWritable(evaluation);
    if (WriterLock::isHeld(evaluation)) {
        throw Error(fmt::format("cannot import into {}: feedgauge is writing it. Wait for that to finish, or stop it.",
                                evaluation.string()));
    }
    const NewFile scratch(evaluation.parent_path() / randomUuid());
    writeParcel(evaluation, scratch.draft(), parcel, stop);
    if (fs::is_empty(evaluation, unknown)) {
        const StoreWriter givesItTheSchema(evaluation);
    }
    mergeEvaluations(evaluation, scratch.draft(), stop, progress);
}

} // namespace fg
