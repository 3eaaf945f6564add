#include "core/store/merge.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/run_label.h"
#include "core/store/amendment.h"
#include "core/store/kept_sources.h"
#include "core/store/long_read.h"
#include "core/store/margin_rows.h"
#include "core/store/repeat_numbers.h"
#include "core/store/run_copier.h"
#include "core/store/run_rows.h"
#include "core/store/schema.h"
#include "core/store/term_merge.h"
#include "core/store/term_rows.h"
#include "core/store/writer_lock.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

namespace fs = std::filesystem;

/// One source into the open transaction.
class Merger {
public:
    Merger(Database& into, const StoreReader& from, const std::stop_token& stop, std::function<void(double)> progress)
        : into_(into),
          source_(from),
          copier_(source_, into, stop),
          progress_(std::move(progress)),
          here_(selectRuns(into, selectExclusions(into))),
          there_(source_.runs())
    {
    }

    MergeOutcome merge(const TermState& theirs)
    {
        for (const std::string& name : source_.candidates()) {
            into_.run("INSERT OR IGNORE INTO candidate (name) VALUES (?)", name);
        }
        meetRunsThatBothHave();
        addOtherRuns();
        copyIntervals();
        addNotes();
        addBookmarks();
        mergeTerms(into_, theirs.terms, there_, ids_, outcome_);
        mergePlannedTerms(into_, theirs);
        return outcome_;
    }

private:
    void meetRunsThatBothHave()
    {
        for (const Run& theirs : there_) {
            const auto ours = std::ranges::find(here_, theirs.uuid, &Run::uuid);
            if (ours == here_.end()) {
                continue;
            }
            ids_[theirs.id] = ours->id;
            if (theirs.state == RunState::Running) {
                continue;
            }
            if (holdsMore(theirs, *ours)) {
                Run head = theirs;
                head.repeat = ours->repeat;
                copier_.copyHead(head, ours->id);
                if (theirs.state == RunState::Complete && ours->state != RunState::Complete) {
                    completed_.insert(theirs.uuid);
                }
                ours->state = theirs.state;
                toCopy_.push_back(&theirs);
                ++outcome_.replaced;
            } else {
                ++outcome_.alreadyThere;
            }
            if (theirs.exclusion && !ours->exclusion) {
                ours->exclusion = theirs.exclusion;
                storeExclusion(into_, ours->id, theirs.exclusion);
                ++outcome_.excluded;
            } else if (theirs.exclusion != ours->exclusion) {
                ++outcome_.exclusionsKept;
            }
        }
    }

    /// A copy of the file that was taken in mid-run has that run as interrupted.
    [[nodiscard]] bool holdsMore(const Run& theirs, const Run& ours) const
    {
        const bool oursIsSlim = into_.number("SELECT count(*) FROM slim WHERE run = ?", ours.id) > 0;
        const auto progressOf = [](const Run& run, std::int64_t end) {
            return std::pair(run.state != RunState::Running && run.state != RunState::Interrupted, end);
        };
        const auto our = progressOf(ours, selectEnd(into_, {ours.id, 0, oursIsSlim ? wholeSpan : 1, pooledNode}));
        const auto their = progressOf(theirs, source_.pooledEnd(theirs.id, 0));
        if (oursIsSlim != source_.isSlim(theirs.id)) {
            return oursIsSlim && their >= our;
        }
        return their > our;
    }

    void addOtherRuns()
    {
        std::erase_if(here_, [&](const Run& run) { return completed_.contains(run.uuid); });
        RepeatNumbers numbers(here_, there_);
        for (const Run& theirs : there_) {
            if (theirs.state == RunState::Running) {
                outcome_.stillRunning.push_back(labelOf(theirs));
            } else if (completed_.contains(theirs.uuid)) {
                const int repeat = numbers.numberFor(theirs);
                into_.run("UPDATE run SET repeat = ? WHERE id = ?", repeat, ids_.at(theirs.id));
                outcome_.renumbered += repeat != theirs.repeat ? 1 : 0;
            } else if (!ids_.contains(theirs.id)) {
                Run head = theirs;
                head.repeat = numbers.numberFor(theirs);
                ids_[theirs.id] = copier_.copyHead(head, std::nullopt);
                storeExclusion(into_, ids_[theirs.id], theirs.exclusion);
                toCopy_.push_back(&theirs);
                ++outcome_.added;
                outcome_.renumbered += head.repeat != theirs.repeat ? 1 : 0;
                outcome_.madeElsewhere += theirs.counts() && numbers.isElsewhere(theirs) ? 1 : 0;
            }
        }
    }

    void copyIntervals()
    {
        double expected = 1;
        for (const Run* run : toCopy_) {
            for (const Stream& stream : run->streams) {
                const std::int64_t ticks = stream.timeline.endTick() - stream.timeline.firstTick();
                expected += 1.07 * static_cast<double>(ticks) * static_cast<double>(run->nodes.size() + 1);
            }
        }
        double copied = 0;
        const auto goOn = [&](std::size_t rows) {
            copied += static_cast<double>(rows);
            progress_(std::min(copied / expected, 1.0));
            return true;
        };
        for (const Run* run : toCopy_) {
            const RunId id = ids_.at(run->id);
            for (std::uint32_t stream = 0; stream < run->streams.size(); ++stream) {
                for (const std::int64_t span : {wholeSpan, std::int64_t{1}, rollUpSpans[0], rollUpSpans[1]}) {
                    for (std::int64_t node = pooledNode; node < std::ssize(run->nodes); ++node) {
                        copier_.copyLine({run->id, stream, span, node}, id, goOn);
                    }
                    copier_.copyOutlines({run->id, stream, span, pooledNode}, id);
                }
            }
            copier_.copyBeats(run->id, id);
            if (const Grain grain = source_.grain(run->id); source_.isSlim(run->id)) {
                into_.run("INSERT INTO slim VALUES (?, ?, ?)", id, grain.pool, grain.node);
            }
        }
    }

    void addNotes()
    {
        for (RunNote note : source_.notes()) {
            if (ids_.contains(note.run) && into_.number("SELECT count(*) FROM note WHERE uuid = ?", note.uuid) == 0) {
                note.run = ids_.at(note.run);
                insertNote(into_, note);
                ++outcome_.notes;
            }
        }
    }

    void addBookmarks()
    {
        const std::vector<Bookmark> agenda = selectBookmarks(into_);
        for (const Bookmark& theirs : source_.bookmarks()) {
            if (const auto ours = std::ranges::find(agenda, theirs.uuid, &Bookmark::uuid); ours == agenda.end()) {
                insertBookmark(into_, theirs);
                ++outcome_.bookmarks;
            } else if (*ours != theirs) {
                ++outcome_.bookmarksKept;
            }
        }
    }

    Database& into_;
    const StoreReader& source_;
    RunCopier copier_;
    std::function<void(double)> progress_;
    std::vector<Run> here_;
    std::vector<Run> there_;
    /// From the source's numbers for runs to the evaluation's.
    std::map<RunId, RunId> ids_;
    /// Unfinished here, so their repeats may have been made again since. They are numbered like new runs.
    std::set<std::string> completed_;
    std::vector<const Run*> toCopy_;
    MergeOutcome outcome_;
};

std::string whatWasAdded(const MergeOutcome& outcome)
{
    std::vector<std::string> parts;
    for (const auto& [count, noun] : {std::pair{outcome.added, "run"},
                                      {outcome.notes, "note"},
                                      {outcome.bookmarks, "bookmark"},
                                      {outcome.terms, "term"}}) {
        if (count > 0) {
            parts.push_back(plural(count, noun));
        }
    }
    if (parts.empty()) {
        return outcome.changed() ? "Added no runs." : "There was nothing to add.";
    }
    const std::string others = join(std::span(parts).first(parts.size() - 1), ", ");
    return fmt::format("Added {}{}{}.", others, others.empty() ? "" : " and ", parts.back());
}

} // namespace

std::vector<MergeOutcome> mergeAll(const fs::path& into, std::span<const fs::path> sources, const std::stop_token& stop,
                                   const std::function<void(double)>& progress)
{
    requireWritable(into);
    for (const fs::path& source : sources) {
        if (std::error_code unknown; fs::equivalent(into, source, unknown)) {
            throw BadInput(fmt::format("cannot merge {} into itself. Name another evaluation.", source.string()));
        }
    }
    if (WriterLock::isHeld(into)) {
        throw Error(fmt::format("cannot merge into {}: feedgauge is writing it. Wait for that to finish, or stop it.",
                                into.string()));
    }
    const WriterLock lock(into);
    Amendment amendment(into);
    std::vector<MergeOutcome> outcomes;
    for (const fs::path& source : sources) {
        const auto tell = [&](double share) {
            if (progress) {
                progress((static_cast<double>(outcomes.size()) + share) / static_cast<double>(sources.size()));
            }
        };
        Database& database = amendment.database();
        MergeOutcome outcome;
        database.script("SAVEPOINT source");
        readUndisturbed(source, [&](const StoreReader& reader) {
            database.script("ROLLBACK TO source");
            outcome = Merger(database, reader, stop, tell).merge(readTermState(source));
            copySources(source, database);
        });
        database.script("RELEASE source");
        outcomes.push_back(std::move(outcome));
    }
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    amendment.commit();
    amendment.foldLog();
    return outcomes;
}

MergeOutcome mergeEvaluations(const fs::path& into, const fs::path& from, const std::stop_token& stop,
                              const std::function<void(double)>& progress)
{
    return mergeAll(into, std::span(&from, 1), stop, progress).front();
}

std::string describe(const MergeOutcome& outcome)
{
    std::vector<std::string> sentences{whatWasAdded(outcome)};
    const auto say = [&](std::size_t count, std::string_view noun, std::string_view sentence) {
        if (count > 0) {
            sentences.push_back(replaceAll(sentence, "{}", plural(count, noun)));
        }
    };
    say(outcome.replaced, "run", "Replaced the slim or unfinished copy of {}.");
    say(outcome.alreadyThere, "run", "Skipped {} that this evaluation already had.");
    say(outcome.renumbered, "run", "Gave {} the next free repeat number, so that all repeats count.");
    say(outcome.madeElsewhere, "run",
        "The source made {} on other nodes or another path than this evaluation did. Those are not pooled: comparisons "
        "now show the source's, and name the others.");
    say(outcome.excluded, "run", "Excluded {}, as the source does.");
    say(outcome.exclusionsKept, "run", "Kept this evaluation's exclusion of {}, where the source differs.");
    say(outcome.bookmarksKept, "bookmark", "Kept this evaluation's form of {}, where the source differs.");
    if (!outcome.termsKept.empty()) {
        sentences.push_back(
            fmt::format("Kept this evaluation's {}, where the source differs.", join(outcome.termsKept, ", ")));
    }
    say(outcome.termsInOtherCurrency, "term", "Left out {} with prices in another currency.");
    if (!outcome.stillRunning.empty()) {
        sentences.push_back(fmt::format("Left out {}, which is still being written. Merge again when it has ended.",
                                        join(outcome.stillRunning, ", ")));
    }
    return join(sentences, " ");
}

} // namespace fg
