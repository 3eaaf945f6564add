#include "core/exchange/trace/formats.h"
#include "core/exchange/trace/line_words.h"
#include "core/exchange/trace/rank_sorter.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {
namespace {

using namespace tracing;

constexpr std::string_view posixHeading = "dxt_posix module data";

/// From seconds, with a point or a comma.
std::optional<std::uint64_t> microsecondsIn(std::string_view word)
{
    const auto point = static_cast<std::size_t>(
        std::ranges::find_if(word, [](char each) { return each == '.' || each == ','; }) - word.begin());
    const std::optional<std::uint32_t> seconds = numberIn<std::uint32_t>(word.substr(0, point));
    if (!seconds) {
        return std::nullopt;
    }
    std::uint64_t unit = 1'000'000;
    std::uint64_t microseconds = *seconds * unit;
    for (const char digit : word.substr(std::min(point + 1, word.size()))) {
        if (digit < '0' || digit > '9') {
            return std::nullopt;
        }
        unit /= 10;
        microseconds += static_cast<std::uint64_t>(digit - '0') * unit;
    }
    return microseconds;
}

std::size_t decimalsIn(std::string_view word)
{
    return word.size() - std::min(word.find_first_of(".,"), word.size());
}

/// What follows `label` in a comment, up to the next comma.
std::optional<std::string_view> valueAfter(std::string_view label, std::string_view comment)
{
    const std::size_t at = comment.find(label);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    comment.remove_prefix(at + label.size());
    return withoutGaps(comment.substr(0, comment.find(',')));
}

class DxtReader {
public:
    explicit DxtReader(SourceStream& stream) : stream_(stream), tally_(stream), sorter_(tally_) {}

    IoTrace read(std::string_view first)
    {
        for (std::optional<std::string_view> line = first; line; line = stream_.nextLine()) {
            take(withoutGaps(*line));
        }
        requireWholeEnd();
        endRecord();
        requireRequests();
        IoTrace trace{.format = "Darshan DXT", .notes = notes()};
        trace.facts = tally_.facts(sorter_.rankCount(), sorter_.span());
        trace.ranks = sorter_.takeRanks();
        return trace;
    }

private:
    /// The requests of one rank to one file.
    struct Record {
        std::string file;
        std::size_t line = 0;
        std::optional<std::uint64_t> promised;
        std::uint64_t found = 0;
    };

    /// Other lines are counters, or a terminal's.
    void take(std::string_view line)
    {
        if (line.starts_with('#')) {
            takeComment(lowerCase(withoutGaps(line.substr(1))));
            return;
        }
        const std::string_view whole = line;
        const std::string_view module = takeFirst(line);
        if (isWord(module, "x_posix")) {
            ++record_.found;
            takeRequest(line, whole);
        } else if (isWord(module.substr(0, 2), "x_")) {
            ++record_.found;
            ++aboveThePosixLayer_;
        }
    }

    void takeComment(std::string_view comment)
    {
        if (!comment.starts_with("dxt")) {
            isIncomplete_ = isIncomplete_ || (comment.find("incomplete data") != std::string_view::npos &&
                                              comment.find("dxt_posix") != std::string_view::npos);
        } else if (!stream_.lineWasEnded()) {
            refuseCut();
        } else if (comment.starts_with(posixHeading) && tally_.movesData()) {
            stream_.refuse(stream_.lineNumber(), "a second Darshan log begins here. Keep one of them in the file.");
        } else if (const std::optional<std::string_view> file = valueAfter("file_id:", comment)) {
            endRecord();
            record_ = {.file = std::string(*file), .line = stream_.lineNumber()};
        } else if (const std::optional<std::string_view> writes = valueAfter("write_count:", comment)) {
            record_.promised =
                numberIn(*writes).value_or(0) + numberIn(valueAfter("read_count:", comment).value_or("")).value_or(0);
        }
    }

    void takeRequest(std::string_view rest, std::string_view line)
    {
        const std::optional<std::uint64_t> rank = numberIn(takeFirst(rest));
        const std::string_view action = takeFirst(rest);
        const std::optional<std::uint64_t> segment = numberIn(takeFirst(rest));
        const std::optional<std::int64_t> offset = numberIn<std::int64_t>(takeFirst(rest));
        const std::optional<std::int64_t> length = numberIn<std::int64_t>(takeFirst(rest));
        const std::string_view startWord = takeFirst(rest);
        const std::string_view endWord = takeFirst(rest);
        const std::optional<std::uint64_t> start = microsecondsIn(startWord);
        const std::optional<std::uint64_t> end = microsecondsIn(endWord);
        const bool reads = isWord(action, "read");
        const bool isSound = rank && (reads || isWord(action, "write")) && segment && offset && length && start && end;
        if (!stream_.lineWasEnded() && (!isSound || decimalsIn(endWord) < decimalsIn(startWord))) {
            refuseCut();
        }
        if (!isSound || record_.line == 0) {
            refuseRequest(line);
        }
        if (*length <= 0 || *offset < 0) {
            ++empties_;
            return;
        }
        ScriptStep step = tally_.transfer(reads ? StepAction::Read : StepAction::Write, record_.file,
                                          static_cast<std::uint64_t>(*offset), static_cast<std::uint64_t>(*length));
        step.at = tally_.time(*start);
        const std::chrono::microseconds ended = tally_.time(std::max(*start, *end));
        tally_.count(*rank, step, ended);
        sorter_.add(*rank, step, ended);
        if (sorter_.rankCount() > mostTracedRanks) {
            stream_.refuse(stream_.lineNumber(), fmt::format("a trace can have {} ranks, and this is one more. Keep "
                                                             "only the records of some of them.",
                                                             mostTracedRanks));
        }
    }

    [[noreturn]] void refuseRequest(std::string_view line) const
    {
        if (record_.line == 0) {
            stream_.refuse(stream_.lineNumber(), "no line \"# DXT, file_id: ...\" says which file this request is "
                                                 "for. Give all that darshan-dxt-parser prints, with its comments.");
        }
        stream_.refuse(stream_.lineNumber(),
                       fmt::format("{} is not a request as DXT has them: module, rank, read or write, segment, offset, "
                                   "length, start and end. Correct it, or run darshan-dxt-parser again.",
                                   quote(line)));
    }

    [[noreturn]] void refuseCut() const
    {
        stream_.refuse(stream_.lineNumber(), "the file ends within this line, so it was cut off. Copy it again.");
    }

    void endRecord()
    {
        if (record_.promised && *record_.promised != record_.found) {
            firstUneven_ = unevenRecords_++ == 0 ? record_.line : firstUneven_;
        }
    }

    /// Where other records lack requests too, someone has picked from them.
    void requireWholeEnd() const
    {
        if (record_.line == 0 || unevenRecords_ > 0 || record_.found >= record_.promised.value_or(1)) {
            return;
        }
        stream_.refuse(stream_.lineNumber(),
                       fmt::format("the file ends here, {} the record that begins at line {}, so it was cut off. Copy "
                                   "it again, or remove that record.",
                                   record_.promised ? fmt::format("after {} of the {} in", record_.found,
                                                                  plural(*record_.promised, "request"))
                                                    : "within",
                                   record_.line));
    }

    void requireRequests() const
    {
        if (tally_.movesData()) {
            return;
        }
        if (aboveThePosixLayer_ + empties_ > 0) {
            stream_.refuse(0, "it has no X_POSIX request that moved data, and only those say what reached the file "
                              "system. Give all that darshan-dxt-parser prints.");
        }
        stream_.refuse(0, "this is Darshan's text without DXT: it counts requests, but does not list them. Run the job "
                          "again with DXT_ENABLE_IO_TRACE=1, and save what `darshan-dxt-parser JOB.darshan` prints.");
    }

    [[nodiscard]] std::vector<std::string> notes() const
    {
        std::vector<std::string> notes;
        if (isIncomplete_) {
            notes.emplace_back("Darshan ran out of memory for its trace, so some of the job's requests are missing.");
        }
        if (unevenRecords_ > 0) {
            notes.push_back(fmt::format("In {}, from line {}, the requests are not as many as the heading says. Those "
                                        "that are there are replayed.",
                                        plural(unevenRecords_, "record"), firstUneven_));
        }
        if (aboveThePosixLayer_ > 0) {
            notes.push_back(fmt::format("Left out: {} of MPI-IO. The POSIX requests that it made are replayed.",
                                        plural(aboveThePosixLayer_, "call")));
        }
        if (empties_ > 0) {
            notes.push_back(
                fmt::format("Left out: {} that moved no data, or at no known offset.", plural(empties_, "request")));
        }
        return notes;
    }

    SourceStream& stream_;
    TraceTally tally_;
    RankSorter sorter_;
    Record record_;
    std::size_t unevenRecords_ = 0;
    std::size_t firstUneven_ = 0;
    std::size_t aboveThePosixLayer_ = 0;
    std::size_t empties_ = 0;
    bool isIncomplete_ = false;
};

} // namespace

bool isOfDarshan(std::string_view line)
{
    const std::string_view first = takeFirst(line);
    const std::string rest = lowerCase(withoutGaps(line));
    return isWord(first, "x_posix") || (first == "#" && (rest.starts_with("darshan log version") ||
                                                         rest.starts_with("dxt, ") || rest.starts_with(posixHeading)));
}

IoTrace readDxt(std::string_view first, SourceStream& stream)
{
    return DxtReader(stream).read(first);
}

} // namespace fg
