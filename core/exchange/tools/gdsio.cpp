#include "core/exchange/importer.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace fg {
namespace tools {
namespace {

constexpr std::string_view opening = "IoType:";
/// A result is about 200 characters, however it is wrapped.
constexpr std::size_t longestResult = 600;

/// What stands between a result and the one before, or after the last.
struct GdsioPrelude {
    std::vector<std::string> arguments;
    /// Errors that belong to the result that follows, to the one before, and to commands that gave none.
    std::string failure;
    std::string failureBefore;
    std::vector<std::string> withoutResult;

    void take(std::string_view text, bool isLast)
    {
        failureBefore.clear();
        failure.clear();
        const std::string joined = replaceAll(text, "\\\n", " ");
        // A command may print two results, but it is not taken for those of a command that was not pasted.
        if (!has(text, "Verifying")) {
            arguments.clear();
        }
        bool hasCommand = false;
        const auto endCommand = [&] {
            if (!hasCommand) {
                failureBefore = failure;
            } else if (!failure.empty()) {
                withoutResult.push_back(failure);
            }
            failure.clear();
        };
        forEachLine(joined, [&](std::string_view line, std::size_t) {
            if (const auto given = argumentsOf("gdsio", line)) {
                endCommand();
                arguments = *given;
                hasCommand = true;
            } else if (const std::string lower = lowerCase(line);
                       failure.empty() && (lower.starts_with("error") || has(lower, "io failed"))) {
                failure = line;
            }
        });
        if (isLast) {
            endCommand();
        }
    }

    /// A command may give several files, each with its GPU.
    [[nodiscard]] std::vector<std::string> valuesOf(std::string_view options) const
    {
        std::vector<std::string> values;
        for (std::size_t at = 0; at + 1 < arguments.size(); ++at) {
            if (isAmong(arguments[at], options)) {
                values.push_back(arguments[at + 1]);
            }
        }
        return values;
    }
};

/// One result without its blanks, since a terminal wraps a line anywhere.
class GdsioResult {
public:
    GdsioResult(const SourceFile& file, std::size_t start) : file_(file), start_(start), end_(start)
    {
        const std::string_view text = std::string_view(file.text).substr(start, longestResult);
        const auto isWhole = [&] { return packed_.ends_with("secs") && has(packed_, "total_time"); };
        for (const char letter : text.substr(0, text.find(opening, 1))) {
            ++end_;
            packed_.append(letter == ' ' || letter == '\t' || letter == '\n' ? 0 : 1, letter);
            if (isWhole()) {
                return;
            }
        }
        refuse("this result is cut off before its total_time. Copy all of it.");
    }

    [[nodiscard]] std::size_t end() const { return end_; }
    [[nodiscard]] const std::string& packed() const { return packed_; }

    [[noreturn]] void refuse(std::string_view problem) const
    {
        file_.refuse(file_.lineOf(std::string_view(file_.text).substr(start_)), problem);
    }

    [[nodiscard]] std::string_view between(std::string_view label, std::string_view next) const
    {
        const std::string_view rest = after(label);
        return rest.substr(0, rest.find(next));
    }

    [[nodiscard]] double number(std::string_view label, std::string_view unit) const
    {
        const std::string_view rest = after(label);
        const std::size_t length = std::min(rest.find_first_not_of("0123456789.,"), rest.size());
        const std::optional<double> value = figureIn(rest.substr(0, length));
        if (!value || !rest.substr(length).starts_with(unit)) {
            refuse(fmt::format("{} is not followed by a number as gdsio prints it. Copy the result again, unchanged.",
                               quote(label)));
        }
        return *value;
    }

private:
    [[nodiscard]] std::string_view after(std::string_view label) const
    {
        const std::size_t at = packed_.find(label);
        return at == std::string::npos ? "" : std::string_view(packed_).substr(at + label.size());
    }

    const SourceFile& file_;
    std::size_t start_;
    std::size_t end_;
    std::string packed_;
};

ForeignOperation operationOf(const GdsioResult& result, double seconds, double requestBytes)
{
    const double count = result.number("ops:", "");
    ForeignOperation operation{.count = wholeOf(count), .bytes = wholeOf(count * requestBytes)};
    if (count > 0 && seconds > 0) {
        operation.iops = count / seconds;
        operation.bytesPerSecond = result.number("Throughput:", "GiB/s") * gib;
        operation.mean = result.number("Avg_Latency:", "usec") * 1e3;
    }
    return operation;
}

void addFailure(ForeignRun& run, const std::string& failure)
{
    if (!failure.empty()) {
        run.state = RunState::Failed;
        run.error = fmt::format("gdsio reported {}.", quote(failure));
    }
}

void addCommand(ForeignRun& run, const GdsioPrelude& prelude)
{
    const std::vector<std::string> paths = prelude.valuesOf("-f,-D");
    run.path = paths.size() == 1 ? paths[0] : "";
    if (const std::string gpus = join(prelude.valuesOf("-d"), ", "); !gpus.empty()) {
        run.workload += ", GPU " + gpus;
        run.otherOptions.push_back("-d " + gpus);
    }
    if (const std::vector<std::string> limit = prelude.valuesOf("-T"); limit.size() == 1) {
        if (const double seconds = figureIn(limit[0]).value_or(0); seconds >= 1 && seconds < 1e6) {
            run.settings["duration"] = spell(Duration(wholeOf(seconds * 1e9)));
        }
    }
    if (!prelude.arguments.empty()) {
        run.details.emplace_back("Command", "gdsio " + join(prelude.arguments, " "));
    }
    addFailure(run, prelude.failure);
}

ForeignRun runOf(const GdsioResult& result, const GdsioPrelude& prelude)
{
    const std::string type(result.between(opening, "XferType:"));
    const std::string transfer(result.between("XferType:", "Threads:"));
    if (!isAmong(type, "READ,WRITE,RANDREAD,RANDWRITE")) {
        result.refuse(fmt::format("{} is no IoType of gdsio's. Copy the result again, unchanged.", quote(type)));
    }
    const std::string name = type.ends_with("READ") ? "read" : "write";
    const double threads = result.number("Threads:", "");
    const double depth = has(result.packed(), "IoDepth:") ? result.number("IoDepth:", "") : 1;
    const double seconds = result.number("total_time", "secs");
    // With a range of sizes, gdsio prints that range.
    const std::string_view size = result.between("IOSize:", "(KiB)");
    const bool isRange = has(size, "-") || has(size, ":");

    ForeignRun run{.kind = "block", .seconds = seconds, .nodeCount = 1, .depth = threads * depth};
    run.settings = {{"pattern", type.starts_with("RAND") ? "random" : "sequential"},
                    {"read_percent", name == "read" ? "100" : "0"},
                    {"workers", std::to_string(wholeOf(threads))},
                    {"queue_depth", std::to_string(wholeOf(depth))}};
    run.otherOptions.push_back("XferType: " + transfer);
    if (isRange) {
        run.otherOptions.push_back(fmt::format("IOSize: {}(KiB)", size));
    } else {
        run.requestBytes = result.number("IOSize:", "(KiB)") * kib;
        run.settings["block_size"] = spell(Bytes{wholeOf(*run.requestBytes)});
    }
    if (has(transfer, "CACHE")) {
        run.doubts.emplace_back("It went through the page cache, which may have served it.");
    } else {
        run.settings["cache"] = "direct";
    }
    ForeignOperation& operation = run.ops[name] = operationOf(result, seconds, run.requestBytes.value_or(0));
    operation.bytes = isRange ? std::nullopt : operation.bytes;
    if (!operation.iops) {
        run.state = RunState::Failed;
        run.error = "gdsio completed no operation.";
    }
    run.workload = fmt::format("gdsio {} {}", transfer, loadName(run.settings));
    run.governingMetric = leadingMetric(name, run.requestBytes);
    run.details = {{"IoType", type}, {"XferType", transfer}};
    addCommand(run, prelude);
    return run;
}

bool recognisesGdsio(const SourceFile& file)
{
    const std::string_view text = file.text;
    const std::size_t at = text.find(opening);
    const std::string_view rest = at == std::string_view::npos ? "" : trim(text.substr(at + opening.size(), 20));
    return rest.starts_with("READ") || rest.starts_with("WRITE") || rest.starts_with("RAND");
}

ForeignResults readGdsio(std::span<const SourceFile> files)
{
    ForeignResults results{.tool = "gdsio"};
    std::map<std::string, std::size_t> places;
    std::size_t copies = 0;
    for (std::size_t source = 0; source < files.size(); ++source) {
        const std::string_view text = files[source].text;
        GdsioPrelude prelude;
        std::optional<std::size_t> before;
        for (std::size_t from = 0;;) {
            const std::size_t at = std::min(text.find(opening, from), text.size());
            prelude.take(text.substr(from, at - from), at == text.size());
            if (before) {
                addFailure(results.runs[*before], prelude.failureBefore);
            }
            if (at == text.size()) {
                break;
            }
            requireRoom(files[source], results.runs.size() + copies);
            const GdsioResult result(files[source], at);
            from = result.end();
            // Its times are given to the microsecond, so an equal result is the same one.
            const auto [place, isNew] = places.try_emplace(result.packed(), results.runs.size());
            if (isNew) {
                results.runs.push_back(runOf(result, prelude));
                results.runs.back().sources = {source};
            } else {
                ++copies;
            }
            before = place->second;
        }
        if (!prelude.withoutResult.empty()) {
            results.notes.push_back(fmt::format(
                "{}: {} failed, and gave no result: {}.", printable(files[source].path.string()),
                plural(prelude.withoutResult.size(), "gdsio command"), quote(prelude.withoutResult.front())));
        }
    }
    if (copies > 0) {
        results.notes.push_back(fmt::format("Left out as given twice: {}.", plural(copies, "gdsio result")));
    }
    return results;
}

} // namespace
} // namespace tools

Importer gdsioImporter()
{
    return {"gdsio", tools::recognisesGdsio, tools::readGdsio};
}

} // namespace fg
