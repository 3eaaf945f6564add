#include "core/exchange/trace/formats.h"
#include "core/exchange/trace/line_words.h"
#include "core/exchange/trace/trace_tally.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

using namespace tracing;

/// fio's manual has shorter ones discarded.
constexpr std::uint64_t shortestWait = 100;

struct IologLine {
    std::uint64_t time = 0;
    std::string_view file;
    std::string_view action;
    bool hasNumbers = false;
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
};

/// From both ends, as a file's name may have spaces.
std::optional<IologLine> partsOf(std::string_view rest, bool hasTime)
{
    IologLine line;
    if (hasTime) {
        const std::optional<std::uint64_t> time = numberIn(takeFirst(rest));
        if (!time) {
            return std::nullopt;
        }
        line.time = *time;
    }
    line.action = takeLast(rest);
    if (const std::optional<std::uint64_t> length = numberIn(line.action)) {
        const std::optional<std::uint64_t> offset = numberIn(takeLast(rest));
        if (!offset) {
            return std::nullopt;
        }
        line = {line.time, {}, takeLast(rest), true, *offset, *length};
    }
    line.file = withoutGaps(rest);
    return line.file.empty() ? std::nullopt : std::optional(line);
}

class IologReader {
public:
    IologReader(bool hasTimes, SourceStream& stream) : hasTimes_(hasTimes), stream_(stream), tally_(stream) {}

    IoTrace read()
    {
        while (const std::optional<std::string_view> text = stream_.nextLine()) {
            if (const std::string_view line = withoutGaps(*text); !line.empty()) {
                take(line);
            }
        }
        if (!tally_.movesData()) {
            stream_.refuse(0, "the iolog has no reads or writes. Record one with fio's write_iolog option.");
        }
        IoTrace trace{.format = fmt::format("fio iolog, version {}", hasTimes_ ? 3 : 2),
                      .facts = tally_.facts(1, span_),
                      .notes = notes()};
        trace.ranks.emplace_back().push_back(std::move(steps_));
        return trace;
    }

private:
    void take(std::string_view text)
    {
        const std::optional<IologLine> line = partsOf(text, hasTimes_);
        if (line && act(*line)) {
            if (strangeLine_ != 0) {
                refuseLine(strangeLine_, strangeText_);
            }
            if (line->file != lastFile_) {
                lastFile_ = line->file;
            }
        } else if (iologVersionIn(text)) {
            stream_.refuse(stream_.lineNumber(),
                           "a second iolog begins here, as fio adds to a log that is already there. Keep one of them, "
                           "and give each job a log of its own.");
        } else if (startsLikeAnEntry(text)) {
            refuseLine(stream_.lineNumber(), text);
        } else if (strangeLine_ == 0) {
            // It is harmless if it comes after the log, as a prompt does.
            strangeLine_ = stream_.lineNumber();
            strangeText_ = text;
        }
    }

    [[nodiscard]] bool startsLikeAnEntry(std::string_view text) const
    {
        const std::string_view word = takeFirst(text);
        if (hasTimes_) {
            return numberIn(word).has_value();
        }
        const std::string_view second = takeFirst(text);
        const auto beginsWithIt = [&](std::string_view action) {
            return !second.empty() && action.starts_with(second);
        };
        return word.starts_with('/') || lastFile_.starts_with(word) || tally_.findFile(word) ||
               std::ranges::any_of(std::array{"add", "open", "read", "write"}, beginsWithIt);
    }

    [[noreturn]] void refuseLine(std::size_t number, std::string_view text) const
    {
        if (number == stream_.lineNumber() && !stream_.lineWasEnded()) {
            stream_.refuse(number, "the file ends within this line, so it was cut off. Copy it again.");
        }
        stream_.refuse(number, fmt::format("{} is not a line of an iolog, which is like \"{}data.bin read 8192 4096\". "
                                           "Correct it, or remove it. Jobs that share one log garble it.",
                                           quote(text), hasTimes_ ? "150 " : ""));
    }

    /// False for an action that there is not.
    bool act(const IologLine& line)
    {
        const auto is = [&](std::string_view action) { return isWord(line.action, action); };
        if (line.hasNumbers && (is("read") || is("write"))) {
            transfer(is("read") ? StepAction::Read : StepAction::Write, line);
        } else if (is("sync") || is("datasync") || is("sync_file_range")) {
            addForFile(StepAction::Sync, line);
        } else if (is("open") && !line.hasNumbers) {
            moveTo(line.time);
            ++openFiles_;
        } else if (is("close") && !line.hasNumbers) {
            addForFile(StepAction::Close, line);
            --openFiles_;
        } else if (is("wait") && line.hasNumbers) {
            wait(line.offset);
        } else if (is("trim") && line.hasNumbers) {
            ++trims_;
        } else {
            return is("add") && !line.hasNumbers;
        }
        return true;
    }

    void transfer(StepAction action, const IologLine& line)
    {
        if (!stream_.lineWasEnded()) {
            stream_.refuse(stream_.lineNumber(), "the file ends within this line, so it may have been cut off. Copy it "
                                                 "again; or if the line is whole, end it with a line break.");
        }
        moveTo(line.time);
        if (line.length == 0) {
            ++empties_;
        } else {
            add(tally_.transfer(action, line.file, line.offset, line.length));
        }
    }

    /// A file without reads or writes is never made.
    void addForFile(StepAction action, const IologLine& line)
    {
        moveTo(line.time);
        if (const std::optional<std::uint32_t> file = tally_.findFile(line.file)) {
            add({.action = action, .file = *file});
        }
    }

    void add(ScriptStep step)
    {
        step.at = now_;
        span_ = now_;
        tally_.count(0, step, now_);
        tally_.hold(steps_.add(step));
    }

    void moveTo(std::uint64_t time)
    {
        if (hasTimes_) {
            zero_ = zero_.value_or(time);
            now_ = std::max(now_, tally_.time(std::max(time, *zero_) - *zero_));
        }
    }

    /// Version 3 has none, and fio passes over any there.
    void wait(std::uint64_t microseconds)
    {
        if (!hasTimes_ && microseconds >= shortestWait) {
            now_ = tally_.time(static_cast<std::uint64_t>((now_ + tally_.time(microseconds)).count()));
        }
    }

    [[nodiscard]] std::vector<std::string> notes() const
    {
        std::vector<std::string> notes;
        if (trims_ > 0) {
            notes.push_back(fmt::format("Left out: {}, which only a device can take.", plural(trims_, "trim")));
        }
        if (empties_ > 0) {
            notes.push_back(fmt::format("Left out: {} that moved no data.", plural(empties_, "request")));
        }
        if (openFiles_ > 0) {
            notes.push_back(
                fmt::format("The iolog ends at line {} with a file still open, so it may have been cut off.",
                            stream_.lineNumber()));
        }
        return notes;
    }

    bool hasTimes_;
    SourceStream& stream_;
    TraceTally tally_;
    StepList steps_;
    std::optional<std::uint64_t> zero_;
    std::chrono::microseconds now_{};
    std::chrono::microseconds span_{};
    std::string lastFile_;
    std::int64_t openFiles_ = 0;
    std::size_t trims_ = 0;
    std::size_t empties_ = 0;
    std::size_t strangeLine_ = 0;
    std::string strangeText_;
};

} // namespace

std::optional<std::uint64_t> iologVersionIn(std::string_view line)
{
    if (!isWord(takeFirst(line), "fio") || !isWord(takeFirst(line), "version")) {
        return std::nullopt;
    }
    const std::optional<std::uint64_t> version = numberIn(takeFirst(line));
    return isWord(takeFirst(line), "iolog") ? version : std::nullopt;
}

IoTrace readIolog(std::uint64_t version, SourceStream& stream)
{
    if (version != 2 && version != 3) {
        stream.refuse(stream.lineNumber(),
                      fmt::format("this iolog is of version {}, and only 2 and 3 can be read. Record it again with "
                                  "fio 3.",
                                  version));
    }
    return IologReader(version == 3, stream).read();
}

} // namespace fg
