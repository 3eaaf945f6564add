#include "core/exchange/tools/io500_report.h"

#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg::tools {
namespace {

constexpr std::string_view beforeTheScore = "before its [SCORE], or IO500 did not finish";

/// IO500 has about twenty.
constexpr std::size_t mostPhases = 100;

/// Not its "timestamp", for one.
bool isPhase(std::string_view name)
{
    return isAmong(name.substr(0, name.find_first_of("-_")), "ior,mdtest,mdworkbench,find");
}

bool isResultRow(std::string_view line)
{
    const bool isUnscored = line.starts_with("[ ") && trim(line.substr(1)).starts_with(']');
    return (line.starts_with("[RESULT") || isUnscored) && std::ranges::any_of(wordsOf(line), isPhase);
}

bool isSummary(const SourceFile& file)
{
    bool found = false;
    if (has(file.text, "[RESULT")) {
        forEachLine(file.text, [&](std::string_view line, std::size_t) { found = found || isResultRow(line); });
    }
    return found;
}

double numberAt(const SourceFile& file, std::size_t line, std::string_view text)
{
    const std::optional<double> value = figureIn(text);
    if (!value) {
        file.refuse(line, fmt::format("{} is not a number as IO500 prints it. Ask for the file as IO500 wrote it.",
                                      quote(text)));
    }
    return *value;
}

/// "[RESULT] ior-easy-write 0.76 GiB/s : time 34.0 seconds", which once had "BW phase 1" after the bracket.
Io500Phase phaseOf(const SourceFile& file, std::string_view line, std::size_t number)
{
    const std::vector<std::string> words = wordsOf(line);
    const auto time = std::ranges::find(words, "time");
    if (time - words.begin() < 5 || words.end() - time < 3 || !time[2].starts_with("seconds")) {
        file.refuse(number, "this result is cut off, or is not as IO500 prints it. Ask for the whole file.");
    }
    Io500Phase phase{.name = replaceAll(time[-4], "_", "-"), .isValid = !has(lowerCase(line), "invalid")};
    if (!isAmong(lowerCase(time[-2]), phase.name.starts_with("ior") ? "gib/s,gb/s" : "kiops")) {
        file.refuse(number,
                    fmt::format("{} is not this phase's unit. Ask for the file as IO500 wrote it.", quote(time[-2])));
    }
    phase.score = phase.isValid ? numberAt(file, number, time[-3]) : figureIn(time[-3]).value_or(0);
    phase.seconds = numberAt(file, number, time[1]);
    return phase;
}

void readScoreRow(Io500Report& report, const SourceFile& file, std::string_view line, std::size_t number)
{
    const std::vector<std::string> words = wordsOf(line);
    report.isValid = report.isValid && !has(lowerCase(line), "invalid");
    const auto after = [&](std::string_view label) {
        const auto found = std::ranges::find(words, label);
        if (words.end() - found < 2) {
            file.refuse(number, "the score is cut off. Ask for the whole file.");
        }
        return report.isValid ? numberAt(file, number, found[1]) : figureIn(found[1]).value_or(0);
    };
    report.bandwidth = after("Bandwidth");
    report.metadata = after("IOPS");
    report.score = after("TOTAL");
    report.saysGigabytes = has(line, " GB/s");
}

/// Old versions print all phases again at their end.
void addPhase(Io500Report& report, Io500Phase phase, const SourceFile& file, std::size_t number)
{
    const auto earlier = std::ranges::find(report.phases, phase.name, &Io500Phase::name);
    if (earlier == report.phases.end() && report.phases.size() < mostPhases) {
        report.phases.push_back(std::move(phase));
    } else if (earlier == report.phases.end() || earlier->score != phase.score) {
        file.refuse(number, "another run begins here, and the one above has no [SCORE]. Remove that one.");
    }
}

std::vector<Io500Report> readSummary(const SourceFile& file)
{
    constexpr std::string_view versionLabel = "IO500 version ";
    std::vector<Io500Report> reports;
    Io500Report report;
    forEachLine(file.text, [&](std::string_view line, std::size_t number) {
        if (line.starts_with(versionLabel)) {
            line.remove_prefix(versionLabel.size());
            report.version = line.substr(0, line.find(' '));
        } else if (isResultRow(line)) {
            addPhase(report, phaseOf(file, line, number), file, number);
        } else if (line.starts_with("One or more test phases invalid")) {
            report.isValid = false;
        } else if (line.starts_with("[SCORE") && !line.starts_with("[SCOREX") && !report.phases.empty()) {
            requireRoom(file, reports.size());
            readScoreRow(report, file, line, number);
            reports.push_back(std::exchange(report, {}));
        }
    });
    if (!report.phases.empty() || reports.empty()) {
        refuseCutOff(file, beforeTheScore);
    }
    return reports;
}

/// Reads result.txt.
class Io500Sections {
public:
    explicit Io500Sections(const SourceFile& file) : file_(file) {}

    std::vector<Io500Report> read()
    {
        forEachLine(file_.text, [&](std::string_view line, std::size_t number) { take(line, number); });
        if (!report_.phases.empty() || reports_.empty()) {
            refuseCutOff(file_, beforeTheScore);
        }
        return reports_;
    }

private:
    void take(std::string_view line, std::size_t number)
    {
        constexpr std::string_view invalid = "; ERROR INVALID";
        if (line.starts_with('[') && line.ends_with(']')) {
            if (hasScore_) {
                report_.phases.push_back(phase_);
            }
            phase_ = {.name = std::string(line.substr(1, line.size() - 2))};
            hasScore_ = false;
        } else if (line.starts_with(invalid)) {
            phase_.whyInvalid = phase_.isValid ? trim(line.substr(invalid.size())) : phase_.whyInvalid;
            phase_.isValid = false;
        } else if (const std::size_t sign = line.find('='); sign != std::string_view::npos) {
            const std::string_view key = trim(line.substr(0, sign));
            const std::string_view value = trim(line.substr(sign + 1));
            if (phase_.name == "SCORE") {
                takeScore(key, value, number);
            } else if (phase_.name != "SCOREX") {
                takePair(key, value, number);
            }
        }
    }

    void takePair(std::string_view key, std::string_view value, std::size_t number)
    {
        if (key == "score") {
            phase_.isValid = phase_.isValid && !has(value, "INVALID");
            phase_.score = scoreIn(value, number, phase_.isValid);
            hasScore_ = isPhase(phase_.name) && report_.phases.size() < mostPhases;
        } else if (key == "t_delta") {
            phase_.seconds = numberAt(file_, number, value);
        } else if (key == "t_start") {
            phase_.start = value;
        } else if (key == "exe") {
            phase_.command = wordsOf(value);
        } else if (key == "version") {
            report_.version = value;
        } else if (key == "procs") {
            report_.processes = figureIn(value);
        }
    }

    void takeScore(std::string_view key, std::string_view value, std::size_t number)
    {
        if (key == "BW" || key == "MD") {
            (key == "BW" ? report_.bandwidth : report_.metadata) = figureIn(value).value_or(0);
        } else if (key == "SCORE" && !report_.phases.empty()) {
            report_.isValid = !has(value, "INVALID");
            report_.score = scoreIn(value, number, report_.isValid);
            requireRoom(file_, reports_.size());
            reports_.push_back(std::exchange(report_, {}));
        }
    }

    [[nodiscard]] double scoreIn(std::string_view value, std::size_t number, bool isValid) const
    {
        const std::string_view figure = value.substr(0, value.find(' '));
        return isValid ? numberAt(file_, number, figure) : figureIn(figure).value_or(0);
    }

    const SourceFile& file_;
    std::vector<Io500Report> reports_;
    Io500Report report_;
    Io500Phase phase_;
    bool hasScore_ = false;
};

} // namespace

bool looksLikeIo500(const SourceFile& file)
{
    // Its configuration has the same sections, and none of these keys.
    const std::string_view head = headOf(file);
    const bool isResult = has(head, "\nconfig-hash") || (has(head, "[ior-easy-write]") && has(head, "\nscore "));
    return isResult || head.starts_with("IO500 version ") || isSummary(file);
}

std::vector<Io500Report> readIo500Reports(const SourceFile& file)
{
    return isSummary(file) ? readSummary(file) : Io500Sections(file).read();
}

} // namespace fg::tools
