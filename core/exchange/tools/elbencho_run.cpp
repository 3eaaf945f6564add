#include "core/exchange/tools/elbencho.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"
#include "core/record/utc.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fg::tools {
namespace {

const std::string readSide = "rwmix read ";

/// What a phase does when it moves no data.
std::string entryOperationOf(const std::string& phase)
{
    constexpr auto operations = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"WRITE,MKFILES,MKDIRS,MKBUCKETS", "create"},
        {"READ", "open"},
        {"STAT,HEADOBJ,STATDIRS", "stat"},
        {"RMFILES,RMDIRS,RMOBJECTS,RMBUCKETS,MULTIDEL", "delete"},
        {"LISTOBJ,LISTOBJ_P", "list"},
    });
    for (const auto& [phases, operation] : operations) {
        if (isAmong(phase, phases)) {
            return std::string(operation);
        }
    }
    return "metadata";
}

std::optional<std::uint64_t> whole(std::optional<double> value)
{
    return value ? std::optional(wholeOf(*value)) : std::nullopt;
}

void addLatencies(ForeignOperation& operation, const ElbenchoPhase& phase, const std::string& name)
{
    const std::string prefix = name + " lat us [";
    for (const auto& [heading, microseconds] : phase.figures) {
        if (!heading.starts_with(prefix)) {
            continue;
        }
        const std::string which = heading.substr(prefix.size(), heading.size() - prefix.size() - 1);
        if (which == "avg" || which == "max") {
            (which == "avg" ? operation.mean : operation.max) = microseconds * 1e3;
        } else if (const auto percent = which.starts_with('p') ? figureIn(which.substr(1)) : std::nullopt;
                   percent > 0 && percent < 100) {
            operation.percentiles[*percent] = microseconds * 1e3;
        }
    }
}

/// The mean: a file's last block may be short.
std::optional<double> requestBytesOf(const ElbenchoPhase& phase)
{
    const double block = phase.figure("block size").value_or(0);
    const double file = phase.figure("file size").value_or(0);
    if (block < 1) {
        return std::nullopt;
    }
    return file >= 1 ? file / std::ceil(file / block) : block;
}

ForeignOperation transfersOf(const ElbenchoPhase& phase, const std::string& side)
{
    ForeignOperation operation{.count = whole(phase.figure(side + "ios [last]")),
                               .bytes = whole(phase.figure(side + "bytes [last]")),
                               .iops = phase.figure(side + "iops [last]"),
                               .bytesPerSecond = phase.figure(side + "bytes/s [last]")};
    // The text has no row for IOPS where a file is one block.
    if (!operation.iops && phase.form == ElbenchoForm::Text) {
        operation.iops = phase.figure(side + "entries/s [last]");
    }
    // Text and CSV round down to whole MiB/s, which at a low rate loses much of it.
    if (phase.form != ElbenchoForm::Json && operation.bytesPerSecond && *operation.bytesPerSecond < 5 * mib) {
        const double exact = operation.iops.value_or(0) * requestBytesOf(phase).value_or(0);
        if (exact > 0 && std::floor(exact / mib) * mib == *operation.bytesPerSecond) {
            operation.bytesPerSecond = exact;
        } else if (operation.bytesPerSecond == 0) {
            operation.bytesPerSecond.reset();
        }
        operation.bytes = operation.bytes == 0U ? std::nullopt : operation.bytes;
    }
    addLatencies(operation, phase, side + "io");
    return operation;
}

bool movesData(const ElbenchoPhase& phase, const std::string& side)
{
    return phase.figure(side + "bytes [last]") || phase.figure(side + "bytes/s [last]");
}

/// Files and bytes of one node.
void addDataset(ForeignRun& run, const ElbenchoPhase& phase, const ElbenchoOptions& options)
{
    const auto figure = [&](std::string_view name) { return phase.figure(name).value_or(0); };
    const bool inFolders =
        phase.pathType == "dir" || (phase.pathType.empty() && (options.has("files") || options.has("mkdirs")));
    double files = 0;
    if (inFolders) {
        files = figure("threads") * std::max(figure("dirs"), 1.0) * figure("files");
    } else if (phase.pathType == "file" && figure("hosts") == 1) {
        files = figure("paths");
    }
    if (files * figure("file size") >= 1 && !options.has("treefile")) {
        run.settings["files"] = std::to_string(wholeOf(files));
        run.settings["dataset_size"] = spell(Bytes{wholeOf(files * figure("file size"))});
    }
}

void addSettings(ForeignRun& run, const ElbenchoPhase& phase, const ElbenchoOptions& options)
{
    if (const std::optional<double> random = phase.figure("random")) {
        run.settings["pattern"] = random == 1 ? "random" : "sequential";
    }
    if (phase.name == "READ" || !movesData(phase, readSide)) {
        run.settings["read_percent"] = phase.name == "READ" ? "100" : "0";
    } else if (phase.name.starts_with("RWMIX") && figureIn(phase.name.substr(5))) {
        run.settings["read_percent"] = phase.name.substr(5);
    }
    if (run.requestBytes) {
        const double file = phase.figure("file size").value_or(0);
        const double block = *phase.figure("block size");
        run.settings["block_size"] = spell(Bytes{wholeOf(file >= 1 ? std::min(file, block) : block)});
    }
    if (const std::optional<double> depth = phase.figure("io depth")) {
        run.settings["queue_depth"] = std::to_string(wholeOf(*depth));
        if (phase.figure("threads") && phase.figure("hosts")) {
            run.depth = *depth * *phase.figure("threads") * *phase.figure("hosts");
        }
    }
    if (phase.figure("direct io") == 1 || options.has("dropcache")) {
        run.settings["cache"] = phase.figure("direct io") == 1 ? "direct" : "cold";
    }
    if (const double limit = figureIn(options.text("timelimit")).value_or(0);
        limit >= 1 && limit < 1e6 && run.seconds >= limit) {
        run.settings["duration"] = spell(Duration(wholeOf(limit * 1e9)));
    }
    run.settings["warmup"] = "0s";
    addDataset(run, phase, options);
    // Its writes may make or extend their files, and ours overwrite.
    run.settingsAreComplete = phase.name == "READ" && !options.values.empty() && !options.has("configfile") &&
                              run.settings.contains("cache") && run.settings.contains("duration") &&
                              run.settings.contains("dataset_size");
}

void addTransfers(ForeignRun& run, const ElbenchoPhase& phase, const ElbenchoOptions& options)
{
    const std::string own = phase.name == "READ" ? "read" : "write";
    if (movesData(phase, "")) {
        run.ops[own] = transfersOf(phase, "");
    }
    if (own == "write" && movesData(phase, readSide)) {
        run.ops["read"] = transfersOf(phase, readSide);
    }
    run.kind = "block";
    run.requestBytes = requestBytesOf(phase);
    addSettings(run, phase, options);
    const double reads =
        figureIn(run.settings.contains("read_percent") ? run.settings["read_percent"] : "").value_or(50);
    run.governingMetric = leadingMetric(run.ops.contains("read") && reads >= 50 ? "read" : "write", run.requestBytes);
    const bool isObject = isAmong(phase.pathType, "bucket,object") || options.has("s3endpoints");
    if (isObject) {
        run.otherOptions.emplace_back("S3 objects");
    } else if (phase.figure("direct io") == 0 && !(own == "read" && options.has("dropcache"))) {
        run.doubts.emplace_back("It ran without --direct, so the clients' page cache may have served a part of it.");
    }
    if (own == "write" && figureIn(options.text("blockvarpct")).value_or(100) < 100) {
        run.doubts.push_back(
            fmt::format("It changed {}% of each block between writes, which favours storage that deduplicates.",
                        options.text("blockvarpct")));
    }
}

/// As elbencho prints them: "9688 IOPS, 9688 MiB/s, after 49.7 s".
std::string columnText(const ElbenchoPhase& phase, const std::string& when)
{
    std::vector<std::string> parts;
    for (const std::string& side : {std::string(), readSide}) {
        const auto add = [&](const char* name, const char* unit, double factor) {
            if (const std::optional<double> value = phase.figure(fmt::format("{}{} [{}]", side, name, when))) {
                parts.push_back(
                    fmt::format("{} {}{}", std::round(100 * *value / factor) / 100, unit, side.empty() ? "" : " read"));
            }
        };
        add("entries/s", "entries/s", 1);
        add("iops", "IOPS", 1);
        add("bytes/s", "MiB/s", mib);
    }
    const double milliseconds = phase.figure(fmt::format("time ms [{}]", when)).value_or(0);
    return fmt::format("{}, after {}", join(parts, ", "), format(milliseconds * 1e6, Unit::Nanoseconds));
}

void addFirstDone(ForeignRun& run, const ElbenchoPhase& phase)
{
    // Threads never end together. Beyond this, it matters which column a vendor quotes.
    constexpr double notable = 1.2;
    if (!phase.figure("time ms [first]")) {
        return;
    }
    run.details.emplace_back("Last done", columnText(phase, "last"));
    run.details.emplace_back("First done", columnText(phase, "first"));
    const std::string rate = run.kind == "block" ? "bytes/s" : "entries/s";
    const double last = phase.figure(rate + " [last]").value_or(0);
    if (const double first = phase.figure(rate + " [first]").value_or(0); last > 0 && first > notable * last) {
        run.doubts.push_back(
            fmt::format("Until its first thread was done it ran {:.1f} times as fast as over the whole "
                        "phase. These figures are of the whole phase: elbencho's \"last done\".",
                        first / last));
    }
}

/// It counts failed requests into its rates.
void addErrors(ForeignRun& run, const ElbenchoPhase& phase)
{
    const std::uint64_t errors = wholeOf(phase.figure("errors [last]").value_or(0));
    if (errors == 0) {
        return;
    }
    ForeignOperation& operation = run.ops.begin()->second;
    const std::string ofAll = operation.count ? fmt::format(" of {}", *operation.count) : "";
    run.error = fmt::format("{}{} requests failed{}, and elbencho counts them into its rates.", errors, ofAll,
                            run.state != RunState::Complete || phase.error.empty() ? "" : " (" + phase.error + ")");
    run.state = RunState::Failed;
    operation.errors = errors;
    if (operation.count) {
        *operation.count -= std::min(*operation.count, errors);
    }
}

} // namespace

std::optional<double> ElbenchoPhase::figure(std::string_view heading) const
{
    const auto found = figures.find(heading);
    return found == figures.end() ? std::nullopt : std::optional(found->second);
}

bool isDataPhase(std::string_view name)
{
    return isAmong(name, "READ,WRITE,MKFILES") || name.starts_with("RWMIX");
}

std::optional<ForeignRun> runOfPhase(ElbenchoPhase phase)
{
    const bool hasData = movesData(phase, "") || movesData(phase, readSide);
    const bool hasFailed = phase.figure("errors [last]") > 0;
    if (hasData ? !isDataPhase(phase.name) : !hasFailed && !phase.figure("entries/s [last]")) {
        return std::nullopt;
    }
    const ElbenchoOptions options(phase.arguments);
    phase.figures.merge(options.figures());
    ForeignRun run{.otherOptions = options.others(),
                   .state = phase.state,
                   .error = phase.state == RunState::Complete ? "" : phase.error,
                   .startedAt = phase.start ? utcText(static_cast<std::time_t>(*phase.start)) : "",
                   .path = options.paths.size() == 1 ? options.paths[0] : "",
                   .seconds = phase.figure("time ms [last]").value_or(0) / 1000,
                   .nodeCount = phase.figure("hosts") >= 1 ? whole(phase.figure("hosts")) : std::nullopt,
                   .sources = phase.sources};
    if (const std::optional<double> threads = phase.figure("threads")) {
        run.settings["workers"] = std::to_string(wholeOf(*threads));
    }
    if (hasData) {
        addTransfers(run, phase, options);
    } else {
        const std::string operation = entryOperationOf(phase.name);
        run.kind = "metadata";
        run.governingMetric = operation + ".iops";
        run.ops[operation] = {.count = whole(phase.figure("entries [last]")), .iops = phase.figure("entries/s [last]")};
        addLatencies(run.ops[operation], phase, "ent");
    }
    const std::string label = phase.label.empty() ? options.text("label") : phase.label;
    const bool namesMix = hasData && run.settings.contains("read_percent");
    run.workload = joinedIfAny({label.empty() ? "elbencho" : printable(label, 80), namesMix ? "" : phase.name,
                                loadName(run.settings), phase.table > 0 ? fmt::format("(table {})", phase.table) : ""},
                               " ");
    run.details.emplace_back("Phase", phase.name);
    addFirstDone(run, phase);
    addErrors(run, phase);
    return run;
}

} // namespace fg::tools
