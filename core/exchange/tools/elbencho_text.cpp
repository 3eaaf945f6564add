#include "core/exchange/tools/elbencho.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg::tools {
namespace {

bool isTableHead(std::string_view line)
{
    return line.starts_with("OPERATION") && has(line, "RESULT TYPE");
}

bool isPhaseName(std::string_view word)
{
    return word.size() > 2 && word[0] >= 'A' && word[0] <= 'Z' &&
           word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos;
}

/// "1h2m3s", "2m3.241s", "26.3ms", or a bare number of `unit`s.
std::optional<double> timeIn(std::string_view text, Duration unit)
{
    constexpr std::string_view digits = "0123456789.";
    if (text.find_first_not_of(digits) == std::string_view::npos) {
        return figureIn(text);
    }
    double total = 0;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of(digits, text.find_first_not_of(digits)), text.size());
        try {
            total += static_cast<double>(parseDuration(text.substr(0, end)).count());
        } catch (const BadInput&) {
            return std::nullopt;
        }
        text.remove_prefix(end);
    }
    return total / static_cast<double>(unit.count());
}

/// What a row's label says, in any version's words.
class RowLabel {
public:
    explicit RowLabel(std::string_view label) : words_(wordsOf(lowerCase(label))) {}

    [[nodiscard]] bool says(std::string_view list) const
    {
        return std::ranges::any_of(words_, [&](const std::string& word) { return isAmong(word, list); });
    }

    [[nodiscard]] std::string side() const { return says("read,rd") ? "rwmix read " : ""; }

    /// The figure's name and what one of its unit is worth. No name for a row that we do not keep.
    [[nodiscard]] std::pair<std::string, double> figure() const
    {
        const double megabyte = says("mb,mb/s") ? 1e6 : mib;
        if (says("errors")) {
            return {"errors", 1};
        }
        // In a mix, these rows add up the two above them.
        const bool isSum = says("total");
        if (says("iops")) {
            return {isSum ? "" : "iops", 1};
        }
        if (says("mib/s,mb/s")) {
            return {isSum ? "" : "bytes/s", megabyte};
        }
        if (says("files/s,dirs/s,objects/s,buckets/s")) {
            return {isSum ? "" : "entries/s", 1};
        }
        if (says("mib,mb")) {
            return {"bytes", megabyte};
        }
        return {says("files,dirs,objects,buckets") ? "entries" : "", 1};
    }

private:
    std::vector<std::string> words_;
};

class ElbenchoTables {
public:
    ElbenchoTables(const SourceFile& file, std::vector<std::string>& notes) : file_(file), notes_(notes) {}

    std::vector<ElbenchoPhase> read()
    {
        forEachLine(file_.text, [&](std::string_view line, std::size_t number) {
            line_ = number;
            take(line);
        });
        if (!error_.empty() && phases_.empty()) {
            file_.refuse(
                errorLine_,
                fmt::format("elbencho failed, and gave no result: {}. Ask for a run that finished.", quote(error_)));
        }
        checkEnd();
        noteError();
        for (ElbenchoPhase& phase : phases_) {
            phase.table = tables_ > 1 && phase.arguments.empty() ? phase.table : 0;
        }
        return std::move(phases_);
    }

private:
    void take(std::string_view line)
    {
        const std::size_t colon = line.find(':');
        const std::string_view label = trim(line.substr(0, colon));
        const std::string_view rest = colon == std::string_view::npos ? "" : trim(line.substr(colon + 1));
        const std::string_view first = label.substr(0, label.find_first_of(" \t"));
        if (isTableHead(line)) {
            beginTable();
        } else if (line.starts_with("---")) {
            isOpen_ = false;
        } else if (label == "ISO DATE" || label == "ISO DATE start") {
            beginCommand();
            next_.stamp = rest;
            next_.start = instantOf(rest, true);
        } else if (label == "COMMAND LINE") {
            const std::vector<std::string> words = wordsOf(rest);
            next_.arguments.assign(words.begin() + (words.empty() ? 0 : 1), words.end());
        } else if (label == "ERROR") {
            errorLine_ = error_.empty() ? line_ : errorLine_;
            error_ = error_.empty() ? rest : error_;
        } else if (line.starts_with("Terminating due to interrupt") && phasesInTable_ > 0) {
            phases_.back().state = RunState::Interrupted;
            phases_.back().error = "elbencho was interrupted.";
        } else if (isPhaseName(first) && trim(label.substr(first.size())).starts_with("Elapsed")) {
            beginPhase(first, rest);
        } else if (const auto arguments = argumentsOf("elbencho", continued(line))) {
            beginCommand();
            next_.arguments = *arguments;
        } else if (isOpen_ && colon != std::string_view::npos && !line.starts_with("NOTE")) {
            takeRow(RowLabel(label), rest);
        }
    }

    /// The whole of a command whose lines end in backslashes, at its last line.
    std::string continued(std::string_view line)
    {
        if (line.ends_with('\\') && begun_.size() < 16 * kib) {
            begun_.append(line.substr(0, line.size() - 1)).append(" ");
            return {};
        }
        return std::exchange(begun_, {}).append(line);
    }

    void beginCommand()
    {
        noteError();
        next_ = {};
        isOpen_ = false;
    }

    void beginTable()
    {
        if (phasesInTable_ > 0) {
            noteError();
        }
        common_ = std::exchange(next_, {});
        common_.table = ++tables_;
        phasesInTable_ = 0;
        isOpen_ = false;
    }

    void noteError()
    {
        if (!error_.empty()) {
            notes_.push_back(fmt::format("{}:{}: a phase failed, and gave no result: {}.",
                                         printable(file_.path.string()), errorLine_, quote(error_)));
        }
        error_.clear();
    }

    void beginPhase(std::string_view name, std::string_view times)
    {
        requireRoom(file_, phases_.size());
        ElbenchoPhase& phase = phases_.emplace_back(common_);
        phase.name = name;
        ++phasesInTable_;
        isOpen_ = true;
        if (!error_.empty()) {
            phase.state = RunState::Failed;
            phase.error = fmt::format("elbencho reported {}.", quote(std::exchange(error_, {})));
        }
        takeColumns("time ms", times, [](std::string_view text) { return timeIn(text, 1ms); });
        if (common_.start) {
            *common_.start += *phase.figure("time ms [last]") / 1000;
        }
    }

    template <class Read>
    void takeColumns(const std::string& name, std::string_view columns, Read read)
    {
        const std::vector<std::string> words = wordsOf(columns);
        if (words.size() != 2 || !read(words[0]) || !read(words[1])) {
            file_.refuse(line_, "this row is cut off, or does not have the two numbers of first and last done. Ask for "
                                "the whole file, as elbencho wrote it.");
        }
        phases_.back().figures.emplace(name + " [first]", *read(words[0]));
        phases_.back().figures.emplace(name + " [last]", *read(words[1]));
    }

    void takeRow(const RowLabel& label, std::string_view rest)
    {
        if (label.says("svc,hist")) {
            return;
        }
        if (label.says("lat,latency")) {
            takeLatencies(label.side() + (label.says("io") ? "io" : "ent"), rest);
        } else if (const auto figure = label.figure(); !figure.first.empty() && !rest.starts_with('[')) {
            takeColumns(label.side() + figure.first, rest, [&](std::string_view text) {
                const std::optional<double> value = figureIn(text);
                return value ? std::optional(*value * figure.second) : std::nullopt;
            });
        }
    }

    /// "[ min=420us avg=1.45ms max=26.3ms ]" or "[ 50%<=1216 99%<=3400 ]".
    void takeLatencies(const std::string& name, std::string_view list)
    {
        if (!list.ends_with(']')) {
            file_.refuse(line_, "this row is cut off. Ask for the whole file.");
        }
        for (const std::string& word : wordsOf(list)) {
            const std::size_t sign = word.find('=');
            const std::size_t percent = word.find("%<=");
            const auto value = sign == std::string::npos ? std::nullopt : timeIn(word.substr(sign + 1), 1us);
            if (value) {
                const std::string which = percent < sign ? "p" + word.substr(0, percent) : word.substr(0, sign);
                phases_.back().figures.emplace(fmt::format("{} lat us [{}]", name, which), *value);
            }
        }
    }

    /// A table that was pasted may lack its last "---", but not its total.
    void checkEnd() const
    {
        if (phasesInTable_ == 0 && error_.empty()) {
            refuseCutOff(file_, "before the first phase of its table");
        }
        const std::string_view text = file_.text;
        const std::vector<std::string> unended = wordsOf(text.substr(text.rfind('\n') + 1));
        if (!isOpen_ && !unended.empty() && isPhaseName(unended[0]) && unended[0] != "ISO") {
            refuseCutOff(file_, "in a row");
        }
        if (isOpen_) {
            const ElbenchoPhase& phase = phases_.back();
            const std::string total =
                phase.figure("iops [last]") || phase.figure("bytes/s [last]") ? "bytes" : "entries";
            if (!phase.figure(total + " [last]") ||
                phase.figure(total + " [last]") < phase.figure(total + " [first]")) {
                refuseCutOff(file_, "in its last phase");
            }
        }
    }

    const SourceFile& file_;
    std::vector<std::string>& notes_;
    std::vector<ElbenchoPhase> phases_;
    /// What the phases of this table share, and those of the next.
    ElbenchoPhase common_;
    ElbenchoPhase next_;
    std::string begun_;
    /// One that no phase has taken yet.
    std::string error_;
    std::size_t errorLine_ = 0;
    std::size_t line_ = 0;
    std::size_t tables_ = 0;
    std::size_t phasesInTable_ = 0;
    bool isOpen_ = false;
};

} // namespace

bool looksLikeElbenchoText(const SourceFile& file)
{
    const std::string_view head = headOf(file);
    bool found = head.starts_with("ISO DATE:") || head.starts_with("ISO DATE start:");
    if (!found && has(file.text, "RESULT TYPE")) {
        forEachLine(file.text, [&](std::string_view line, std::size_t) { found = found || isTableHead(line); });
    }
    return found;
}

std::vector<ElbenchoPhase> readElbenchoText(const SourceFile& file, std::vector<std::string>& notes)
{
    return ElbenchoTables(file, notes).read();
}

} // namespace fg::tools
