#pragma once

#include "core/analysis/decision/outcome.h"
#include "core/analysis/verdict.h"
#include "core/query/disguise.h"
#include "core/record/document.h"
#include "core/record/remarks.h"
#include "core/record/run.h"
#include "core/record/series.h"

#include <filesystem>

namespace fg {

// What the window shows, ready to draw. Each function opens the evaluation, reads it and closes it, so they are safe
// on any thread and while a run is being written. They throw BadInput or Error.

/// One workload at one scale: a set of matched runs, or a sweep or a search of such sets.
struct Choice {
    struct Value {
        std::string text;
        /// Of its set of matched runs.
        std::string key;

        bool operator==(const Value&) const = default;
    };

    /// Stays the same as runs are added.
    std::string key;
    /// The workload's name. Where one name has run with different settings, what differs follows it.
    std::string workload;
    std::string scale;
    std::size_t nodes = 0;
    /// Whether the workload has GPUs, and so a stall.
    bool gpus = false;
    /// Both are empty unless it is a sweep or a search.
    std::string sweptKey;
    std::vector<Value> values;
    bool isSearch = false;

    bool operator==(const Choice&) const = default;
};

struct CandidateEntry {
    std::string name;
    /// What is mounted there: "nfs4", "ext4". Empty when not known.
    std::string fileSystem;
    bool simulated = false;
};

struct Contents {
    std::string title;
    /// In the order that gives them their colours.
    std::vector<CandidateEntry> candidates;
    /// By workload, then by number of nodes. Empty when there are no runs.
    std::vector<Choice> choices;
    /// In the agenda's order.
    std::vector<Bookmark> bookmarks;
    /// For all of the above, when names are to be hidden.
    Disguise disguise;
};

Contents readContents(const std::filesystem::path& evaluation);

/// One figure on a card.
struct Figure {
    /// "read p99", "GPU stall, emulated".
    std::string label;
    /// "1.90 ms"; "≥ 1.90 s" for a lower bound; "–" when not known.
    std::string value;
    /// Fewer than ten samples lie beyond this percentile.
    bool fewSamples = false;
    /// "gpu03: 4.10 ms". Empty for a single node.
    std::string worstNode;
    /// "baseline", "2.10× (1.90–2.30)", "+9.6 points (8.1 to 11.0)", "no clear difference". Empty with no comparison.
    std::string comparison;
    Verdict verdict = Verdict::Unclear;
};

/// How one candidate does by the requirements on one workload at one scale.
struct Compliance {
    /// The gravest of their verdicts.
    Outcome outcome = Outcome::Unproven;
    /// "Meets 2 of 2 requirements", "Fails read p99 ≤ 2.00 ms".
    std::string text;
    /// For each requirement, the gravest first: its verdict, its figures, and what would settle it.
    std::vector<std::string> details;
};

struct Card {
    std::size_t candidate = 0;
    std::string name;
    bool simulated = false;
    /// "3 repeats", or for a run that did not complete "cancelled after 0:12".
    std::string basis;
    /// Whether the figures rest on complete runs.
    bool complete = false;
    /// Three, the governing metric first, and then any parts that add up to that.
    std::vector<Figure> figures;
    std::vector<Caveat> caveats;
    /// Short lines that are no reason for doubt: staging and when it pays, a part of a job's ranks, the run alone.
    std::vector<std::string> remarks;
    /// The first of the runs behind it; 0 when it stands for many sets of runs.
    RunId run = 0;
    std::uint32_t stream = 0;
    /// None without requirements here, and for part of the time or of the repeats.
    std::optional<Compliance> compliance;
};

/// A moment that is worth a look.
struct Event {
    enum class Kind : std::uint8_t { Checkpoint, Note, Trouble };

    double time = 0;
    Kind kind = Kind::Note;
    std::string text;

    bool operator==(const Event&) const = default;
};

/// Time is in seconds from the end of warm-up; a point lies at the end of the tick that it covers. Series over time
/// have a band for each checkpoint.
struct Plots {
    /// The operation whose latency is drawn: "read", "query".
    std::string operation = "read";
    /// What `tail` is: "read.p99", "read p99".
    std::string tailMetric = "read.p99";
    std::string tailLabel = "read p99";
    /// What `throughput` is: "read.throughput", "metadata rate".
    std::string throughputMetric = "read.throughput";
    std::string throughputLabel = "read throughput";
    Unit throughputUnit = Unit::BytesPerSecond;
    /// The time axis.
    double from = 0;
    double to = 0;
    /// Nanoseconds. In a tick in which a node completes nothing, the age of the oldest operation in flight.
    std::vector<Series> tail;
    std::vector<Series> throughput;
    /// Percent, emulated. Empty for a workload without GPUs.
    std::vector<Series> stall;
    /// Nanoseconds by percentile (50 to 99.999), as far as ten samples lie beyond it.
    std::vector<Series> percentiles;
    /// In order of time.
    std::vector<Event> events;
    /// Whether the lines have only the ticks that outline them, with every spike and dip, and not all.
    bool outlined = false;
    /// What requirements ask of each figure over the whole time.
    std::vector<doc::Limit> tailLimits;
    std::vector<doc::Limit> throughputLimits;
    std::vector<doc::Limit> stallLimits;
};

struct CompareView {
    struct Table {
        std::string title;
        std::vector<std::string> heading;
        /// Each starts with a candidate's name.
        std::vector<std::vector<std::string>> rows;
    };

    /// Whether two or more candidates have complete, matched runs here, and none that has this workload is left out.
    bool matched = false;
    /// "Matched · direct · 3 repeats each", or what differs.
    std::string match;
    /// One sentence on the governing metric, which says no more than the intervals allow.
    std::string finding;
    /// What the cache state does and does not prove.
    std::string cacheNote;
    std::vector<Card> cards;
    /// All repeats pooled, without warm-up.
    Plots plots;
    /// Each operation's figures, where the cards pool several operations.
    std::vector<Table> tables;
    /// Empty unless unmatched runs are shown. Then, for each candidate, what sets its runs apart.
    std::vector<std::string> differences;
    /// The plots' throughput per node, by number of nodes. Empty when the workload ran at one scale.
    std::vector<Series> scaling;
};

struct ChoiceView {
    Choice choice;
    CompareView view;
};

/// Every set of matched runs with its view, without the plots. Throws BadInput for a baseline that the evaluation
/// lacks.
std::vector<ChoiceView> readAllCards(const std::filesystem::path& evaluation,
                                     const std::optional<std::string>& baseline);

} // namespace fg
