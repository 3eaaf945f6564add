#include "core/store/slim.h"

#include "core/measure/error.h"
#include "core/record/mixes.h"
#include "core/store/long_read.h"
#include "core/store/margin_rows.h"
#include "core/store/new_file.h"
#include "core/store/run_copier.h"
#include "core/store/schema.h"
#include "core/store/term_rows.h"

#include <algorithm>
#include <utility>

namespace fg {
namespace {

constexpr std::int64_t fine = rollUpSpans.front();
constexpr std::int64_t coarse = rollUpSpans.back();
/// A pooled histogram can take 2 KB, which would leave smaller pages half empty.
constexpr std::int64_t pageBytes = 16 * kib;

/// Runs that can be compared, and so should be equally fine.
struct Group {
    std::vector<const Run*> runs;
    std::int64_t ticks = 0;
    Grain grain{coarse, 0};
};

std::vector<Group> groupsOf(std::span<const Run> runs)
{
    std::map<std::pair<std::string, std::size_t>, Group> byTrial;
    for (const Run& run : runs) {
        Group& group = byTrial[{run.fingerprint, run.nodes.size()}];
        group.runs.push_back(&run);
        group.ticks = std::max(group.ticks, run.lead().timeline.endTick());
    }
    std::vector<Group> groups;
    groups.reserve(byTrial.size());
    for (auto& [trial, group] : byTrial) {
        groups.push_back(std::move(group));
    }
    // Short runs lose most by coarsening, and cost least.
    std::ranges::stable_sort(groups, {}, &Group::ticks);
    return groups;
}

/// With its node's place among the stream's own, by which the reader knows it.
struct Line : SeriesKey {
    std::optional<std::size_t> place;
};

class Slimmer {
public:
    Slimmer(const StoreReader& source, Database& copy, const std::stop_token& stop, Bytes room)
        : source_(source), copy_(copy), copier_(source, copy, stop), stop_(stop), room_(room), runs_(source.runs())
    {
    }

    void write(const std::function<void(double)>& progress)
    {
        // In the order of what a reader would miss most.
        constexpr std::array steps{&Slimmer::keepEssentials,  &Slimmer::tryPooledTicks, &Slimmer::tryCoarseNodes,
                                   &Slimmer::tryWholeOutline, &Slimmer::tryFinePool,    &Slimmer::tryFineNodes};
        copyHeadsAndMargin();
        std::vector<Group> groups = groupsOf(runs_);
        double done = 0;
        for (const auto step : steps) {
            for (Group& group : groups) {
                (this->*step)(group);
                if (progress) {
                    progress(++done / static_cast<double>(steps.size() * groups.size()));
                }
            }
        }
        for (const Group& group : groups) {
            for (const Run* run : group.runs) {
                // A slim source has no finer rows to give.
                const Grain had = source_.grain(run->id);
                copy_.run("UPDATE slim SET pool_grain = ?, node_grain = ? WHERE run = ?",
                          std::max(group.grain.pool, had.pool),
                          group.grain.node == 0 || had.node == 0 ? 0 : std::max(group.grain.node, had.node), run->id);
            }
        }
    }

private:
    /// Copies something of one line of the pool or of a node. False when it does not fit.
    using Piece = std::function<bool(const Line&)>;

    void copyHeadsAndMargin()
    {
        copier_.copyIdentity();
        for (const std::string& name : source_.candidates()) {
            copy_.run("INSERT OR IGNORE INTO candidate (name) VALUES (?)", name);
        }
        for (Run run : runs_) {
            run.state = run.state == RunState::Running ? RunState::Interrupted : run.state;
            copier_.copyHead(run, run.id);
            storeExclusion(copy_, run.id, run.exclusion);
            copy_.run("INSERT INTO slim VALUES (?, ?, ?)", run.id, coarse, coarse);
        }
        for (const RunNote& note : source_.notes()) {
            insertNote(copy_, note);
        }
        for (const Bookmark& bookmark : source_.bookmarks()) {
            insertBookmark(copy_, bookmark);
        }
    }

    void keepEssentials(Group& group)
    {
        mustFit_ = false;
        const Piece total = [&](const Line& key) {
            addMerged(key, 0, source_.pooledEnd(key.run, key.stream));
            return true;
        };
        forEachLine(group, wholeSpan, Lines::Nodes, total);
        forEachLine(group, wholeSpan, Lines::Pool, [&](const Line& key) {
            const Run& run = *std::ranges::find(runs_, key.run, &Run::id);
            addMerged(key, run.streams[key.stream].timeline.firstTick(), 0);
            return total(key);
        });
        forEachLine(group, coarse, Lines::Pool,
                    [&](const Line& key) { return copyRollUps(key) && copyOutlined(key, true); });
        mustFit_ = true;
    }

    void tryPooledTicks(Group& group)
    {
        const Piece piece = [&](Line key) {
            const bool fits = copyRollUps(key);
            key.span = 1;
            return fits && copyRows(key);
        };
        if (attempt(group, fine, Lines::Pool, piece)) {
            group.grain.pool = 1;
        }
    }

    void tryWholeOutline(Group& group)
    {
        if (group.grain.pool > 1) {
            attempt(group, coarse, Lines::Pool, [&](const Line& key) { return copyOutlined(key, false); });
        }
    }

    void tryFinePool(Group& group)
    {
        if (group.grain.pool > fine && attemptRollUps(group, fine, Lines::Pool)) {
            group.grain.pool = fine;
        }
    }

    void tryCoarseNodes(Group& group)
    {
        if (attemptRollUps(group, coarse, Lines::Nodes)) {
            group.grain.node = coarse;
        }
    }

    void tryFineNodes(Group& group)
    {
        if (group.grain.node == coarse && attemptRollUps(group, fine, Lines::Nodes)) {
            group.grain.node = fine;
        }
    }

    enum class Lines : std::uint8_t { Pool, Nodes };

    static bool forEachLine(const Group& group, std::int64_t span, Lines lines, const Piece& piece)
    {
        for (const Run* run : group.runs) {
            for (std::uint32_t stream = 0; stream < run->streams.size(); ++stream) {
                if (lines == Lines::Pool && !piece({{run->id, stream, span, pooledNode}})) {
                    return false;
                }
                const auto nodes = lines == Lines::Nodes ? nodesOfStream(*run, stream) : std::vector<std::size_t>();
                for (std::size_t place = 0; place < nodes.size(); ++place) {
                    if (!piece({{run->id, stream, span, static_cast<std::int64_t>(nodes[place])}, place})) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    /// All of it, or none. Sizes cannot be known beforehand without reading as much.
    bool attempt(const Group& group, std::int64_t span, Lines lines, const Piece& piece)
    {
        copy_.script("SAVEPOINT piece");
        const bool kept = forEachLine(group, span, lines, piece) && fits();
        copy_.script(kept ? "RELEASE piece" : "ROLLBACK TO piece; RELEASE piece");
        return kept;
    }

    bool attemptRollUps(const Group& group, std::int64_t span, Lines lines)
    {
        return attempt(group, span, lines, [&](const Line& key) { return copyRollUps(key); });
    }

    bool fits() { return !mustFit_ || std::cmp_less_equal(copy_.number("PRAGMA page_count") * pageBytes, room_.count); }

    bool copyRows(const SeriesKey& key, std::int64_t from = INT32_MIN, std::int64_t to = INT32_MAX)
    {
        return copier_.copyLine(key, key.run, [&](std::size_t) { return fits(); }, from, to);
    }

    /// With the last one, which a writer that died or is still at work has not written.
    bool copyRollUps(const Line& key)
    {
        if (!copyRows(key)) {
            return false;
        }
        const std::int64_t end = source_.pooledEnd(key.run, key.stream);
        const std::int64_t written = source_.isSlim(key.run) ? end : copier_.endOf(key);
        addMerged(key, written, end);
        if (key.node == pooledNode) {
            copier_.copyOutlines(key, key.run);
            for (const std::int64_t tick : source_.outline(key.run, key.stream, key.span, written, end)) {
                copy_.run("INSERT OR IGNORE INTO outline VALUES (?, ?, ?, ?, 1)", key.run, key.stream, key.span, tick);
            }
        }
        return true;
    }

    bool copyOutlined(const Line& key, bool onlyPeaks)
    {
        Query row = copy_.query("SELECT tick FROM outline WHERE run = ? AND stream = ? AND span = ? AND peak >= ? AND "
                                "tick BETWEEN 0 AND ?",
                                key.run, key.stream, key.span, onlyPeaks, INT32_MAX);
        while (row.next()) {
            if (!copyRows({key.run, key.stream, 1, key.node}, row.number(0), row.number(0) + 1)) {
                return false;
            }
        }
        return true;
    }

    void addMerged(const Line& key, std::int64_t from, std::int64_t to)
    {
        if (stop_.stop_requested()) {
            throw Cancelled();
        }
        if (const IntervalRow row{source_.merged(key.run, key.stream, key.place, from, to), to - from};
            row.interval.length > 0ns) {
            insertInterval(copy_, key, row);
        }
    }

    const StoreReader& source_;
    Database& copy_;
    RunCopier copier_;
    std::stop_token stop_;
    Bytes room_;
    std::vector<Run> runs_;
    bool mustFit_ = false;
};

} // namespace

void writeSlimCopy(const std::filesystem::path& evaluation, const std::filesystem::path& copy,
                   const std::stop_token& stop, const std::function<void(double)>& progress, Bytes room)
{
    std::unique_ptr<NewFile> file;
    readUndisturbed(evaluation, [&](const StoreReader& source) {
        file = std::make_unique<NewFile>(copy);
        Database database(copy, Database::Mode::Amend, file->draft());
        database.script("PRAGMA page_size = " + std::to_string(pageBytes) + "; PRAGMA journal_mode = MEMORY");
        bringUpToDate(database);
        database.script("BEGIN");
        const TermState state = readTermState(evaluation);
        for (const Term& term : state.terms) {
            insertTerm(database, term);
        }
        storePlannedTerms(database, state);
        Slimmer(source, database, stop, room).write(progress);
        database.script("COMMIT");
    });
    file->publish();
}

} // namespace fg
