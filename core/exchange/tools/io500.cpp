#include "core/exchange/importer.h"
#include "core/exchange/tools/io500_report.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace tools {
namespace {

/// The rules' least time for a phase that writes.
constexpr double leastWriteSeconds = 300;
constexpr std::string_view bandwidthPhases = "ior-easy-write,ior-easy-read,ior-hard-write,ior-hard-read";
constexpr std::string_view metadataPhases = "mdtest-easy-write,mdtest-easy-stat,mdtest-easy-delete,mdtest-hard-write,"
                                            "mdtest-hard-stat,mdtest-hard-read,mdtest-hard-delete,find";

std::string operationOf(const std::string& phase)
{
    std::string last = phase.substr(phase.rfind('-') + 1);
    if (phase.starts_with("ior")) {
        return last == "write" ? "write" : "read";
    }
    if (phase.starts_with("find")) {
        return "list";
    }
    if (last == "write" || last == "create") {
        return "create";
    }
    return isAmong(last, "stat,read,delete") ? last : "metadata";
}

/// Whether it is the geometric mean of those phases. True if some are missing.
bool followsFrom(double score, const Io500Report& report, std::string_view names)
{
    // Old versions print three decimals.
    constexpr double rounding = 0.0005;
    const auto count = static_cast<double>(split(names, ',').size());
    double low = 1;
    double high = 1;
    double found = 0;
    for (const Io500Phase& phase : report.phases) {
        if (isAmong(phase.name, names)) {
            low *= std::pow(std::max(phase.score - rounding, 0.0), 1 / count);
            high *= std::pow(phase.score + rounding, 1 / count);
            ++found;
        }
    }
    return found != count || (score + rounding >= 0.999 * low && score - rounding <= 1.001 * high);
}

/// Those that hold for all its phases.
std::vector<std::string> doubtsOf(const Io500Report& report)
{
    std::vector<std::string> doubts;
    if (!report.isValid) {
        doubts.emplace_back("IO500 marks the score of the run that this phase belongs to as invalid.");
    }
    std::optional<double> shortest;
    for (const Io500Phase& phase : report.phases) {
        const bool isScored = isAmong(phase.name, bandwidthPhases) || isAmong(phase.name, metadataPhases);
        if (isScored && phase.name.ends_with("-write") && phase.seconds &&
            *phase.seconds < shortest.value_or(leastWriteSeconds)) {
            shortest = phase.seconds;
        }
    }
    if (shortest) {
        doubts.push_back(fmt::format("One of this run's phases wrote for only {:.1f} s. IO500's rules ask for {} s, so "
                                     "that caches cannot hold what is written and read.",
                                     *shortest, leastWriteSeconds));
    }
    const bool addsUp =
        followsFrom(report.bandwidth, report, bandwidthPhases) &&
        followsFrom(report.metadata, report, metadataPhases) &&
        std::abs(std::sqrt(report.bandwidth * report.metadata) - report.score) <= 0.001 + (0.002 * report.score);
    if (report.isValid && !addsUp) {
        doubts.emplace_back("The scores are not the geometric means of the phases, as IO500 would make them.");
    }
    return doubts;
}

/// The last value of an option of IOR's: "-t 1m" or "-t=4096".
std::string valueOf(const Io500Phase& phase, const std::string& option)
{
    std::string value;
    for (std::size_t at = 0; at < phase.command.size(); ++at) {
        if (phase.command[at] == option && at + 1 < phase.command.size()) {
            value = phase.command[at + 1];
        } else if (phase.command[at].starts_with(option + "=")) {
            value = phase.command[at].substr(option.size() + 1);
        }
    }
    return value;
}

/// The rules fix it for all but the easy phases.
std::optional<double> requestBytesOf(const Io500Phase& phase)
{
    if (phase.name.starts_with("ior-hard")) {
        return 47008;
    }
    if (phase.name.starts_with("ior-rnd4K")) {
        return 4 * kib;
    }
    try {
        return static_cast<double>(parseBytes(valueOf(phase, "-t")).count);
    } catch (const BadInput&) {
        return std::nullopt;
    }
}

void addLoad(ForeignRun& run, const Io500Phase& phase, const std::string& operation)
{
    run.kind = "block";
    run.requestBytes = requestBytesOf(phase);
    run.settings["read_percent"] = operation == "read" ? "100" : "0";
    if (phase.name.starts_with("ior-hard")) {
        run.otherOptions.emplace_back("all processes interleaved in one file");
    } else {
        run.settings["pattern"] = phase.name.starts_with("ior-rnd") ? "random" : "sequential";
    }
    if (run.requestBytes) {
        run.settings["block_size"] = spell(Bytes{wholeOf(*run.requestBytes)});
    }
    if (std::ranges::count(phase.command, "--posix.odirect") > 0) {
        run.settings["cache"] = "direct";
    }
    run.path = valueOf(phase, "-o");
}

ForeignRun runOf(const Io500Report& report, const Io500Phase& phase)
{
    const std::string operation = operationOf(phase.name);
    ForeignRun run{.workload = "IO500 " + phase.name, .seconds = phase.seconds, .sources = report.sources};
    if (phase.name.starts_with("ior")) {
        run.ops[operation].bytesPerSecond = phase.score * gib;
        run.governingMetric = operation + ".throughput";
        addLoad(run, phase, operation);
    } else {
        run.kind = "metadata";
        run.ops[operation].iops = phase.score * 1e3;
        run.governingMetric = operation + ".iops";
    }
    if (!phase.isValid || phase.score == 0) {
        run.state = RunState::Failed;
        run.error = joinedIfAny(
            {phase.isValid ? "The phase scored 0." : "IO500 marks this phase as invalid.", phase.whyInvalid}, " ");
    }
    run.details = {{"IO500 score", fmt::format("{}{}", report.score, report.isValid ? "" : " (invalid)")},
                   {"IO500 bandwidth", fmt::format("{} GiB/s", report.bandwidth)},
                   {"IO500 metadata", fmt::format("{} kIOPS", report.metadata)}};
    if (report.saysGigabytes) {
        run.details.emplace_back("Unit", "printed as GB/s, by which this version means GiB/s");
    }
    if (report.processes) {
        run.details.emplace_back("Processes", std::to_string(wholeOf(*report.processes)));
    }
    if (!phase.start.empty()) {
        run.details.emplace_back("Started, by its own clock", phase.start);
    }
    run.doubts = doubtsOf(report);
    return run;
}

/// One run of IO500 writes both files, and result.txt says more.
void addOnce(std::vector<Io500Report>& reports, Io500Report report)
{
    const auto twin = std::ranges::find_if(reports, [&](const Io500Report& other) {
        return std::ranges::equal(other.phases, report.phases, [](const Io500Phase& one, const Io500Phase& another) {
            return one.name == another.name && one.score == another.score;
        });
    });
    if (twin == reports.end()) {
        reports.push_back(std::move(report));
        return;
    }
    if (std::ranges::count(twin->sources, report.sources[0]) == 0) {
        twin->sources.push_back(report.sources[0]);
    }
    twin->processes = twin->processes ? twin->processes : report.processes;
    twin->isValid = twin->isValid && report.isValid;
    for (std::size_t at = 0; at < report.phases.size(); ++at) {
        Io500Phase& kept = twin->phases[at];
        Io500Phase& other = report.phases[at];
        if (!other.command.empty()) {
            std::swap(kept, other);
        }
        kept.isValid = kept.isValid && other.isValid;
        kept.seconds = kept.seconds ? kept.seconds : other.seconds;
    }
}

ForeignResults readIo500(std::span<const SourceFile> files)
{
    std::vector<Io500Report> reports;
    for (std::size_t source = 0; source < files.size(); ++source) {
        for (Io500Report& report : readIo500Reports(files[source])) {
            requireRoom(files[source], reports.size());
            report.sources = {source};
            addOnce(reports, std::move(report));
        }
    }
    ForeignResults results;
    std::vector<std::string> versions;
    for (const Io500Report& report : reports) {
        versions.push_back(replaceAll(report.version, "io500-", ""));
        for (const Io500Phase& phase : report.phases) {
            results.runs.push_back(runOf(report, phase));
        }
    }
    results.tool = toolName("IO500", versions);
    return results;
}

} // namespace
} // namespace tools

Importer io500Importer()
{
    return {"IO500", tools::looksLikeIo500, tools::readIo500};
}

} // namespace fg
