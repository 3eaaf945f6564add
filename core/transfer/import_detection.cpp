#include "core/transfer/import_detection.h"

#include "core/exchange/conversion.h"
#include "core/exchange/torch/profiler_trace.h"
#include "core/exchange/trace/trace_file.h"
#include "core/exchange/unpacking.h"
#include "core/measure/text.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace fg {
namespace {

namespace fs = std::filesystem;

bool isEvaluation(const fs::path& path)
{
    // SQLite's header has the application's id at byte 68.
    std::string start(72, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start.starts_with("SQLite format 3") && start.ends_with("FGAU");
}

/// Not by parsing it, as a plan with a mistake is a plan all the same.
bool looksLikePlan(std::string_view text)
{
    return std::ranges::any_of(split(text, '\n'), [](std::string_view line) {
        const std::string header = lowerCase(trim(line.substr(0, line.find('#'))));
        return std::ranges::any_of(
            std::array{"node", "candidate", "workload", "scenario", "requirement", "claim", "quote"},
            [&](const char* table) { return header == std::string("[[") + table + "]]"; });
    });
}

const char* whyRefused(DroppedKind kind)
{
    switch (kind) {
    case DroppedKind::Evaluation:
        return "it is an evaluation. Take its runs with `feedgauge merge`. To import into it, name it first.";
    case DroppedKind::Plan:
        return "it is a plan, and holds no results. Run it with `feedgauge run`, or take its claims and prices with "
               "`feedgauge update`.";
    case DroppedKind::FioJob:
        return "it is a fio job file, and holds no results. `feedgauge convert` makes workloads of it.";
    case DroppedKind::DlioWorkload:
        return "it is a DLIO workload, and holds no results. `feedgauge convert` makes a workload of it.";
    case DroppedKind::IoTrace:
        return "it is a trace of I/O, and holds no results. `feedgauge convert` makes a workload that replays it.";
    case DroppedKind::ProfilerTrace:
    case DroppedKind::Results:
    case DroppedKind::Unknown:
        break;
    }
    return "it holds no results that feedgauge knows. It reads those of fio, elbencho, MLPerf Storage, DLIO, IO500 and "
           "gdsio, claims as CSV, and PyTorch's profiler traces. Name the tool's own output, whole.";
}

} // namespace

DroppedKind kindByStart(const fs::path& path)
{
    // To open a pipe could take for ever.
    if (std::error_code unknown; !fs::is_regular_file(path, unknown)) {
        return DroppedKind::Unknown;
    }
    if (isEvaluation(path)) {
        return DroppedKind::Evaluation;
    }
    if (isProfilerTrace(path)) {
        return DroppedKind::ProfilerTrace;
    }
    return isIoTrace(path) ? DroppedKind::IoTrace : DroppedKind::Unknown;
}

const Importer* importerOf(const SourceFile& file)
{
    const auto found = std::ranges::find_if(importers(), [&](const Importer& each) { return each.recognises(file); });
    return found == importers().end() ? nullptr : &*found;
}

DroppedKind kindOfOther(const SourceFile& file)
{
    if (looksLikePlan(file.text)) {
        return DroppedKind::Plan;
    }
    if (!isConvertible(file)) {
        return DroppedKind::Unknown;
    }
    const auto isSection = [](std::string_view line) { return trim(line).starts_with('['); };
    return std::ranges::any_of(split(file.text, '\n'), isSection) ? DroppedKind::FioJob : DroppedKind::DlioWorkload;
}

void refuseAs(DroppedKind kind, const fs::path& path)
{
    refuseSource(path, 0, whyRefused(kind));
}

DroppedKind kindOfDropped(const fs::path& path)
{
    if (std::error_code unknown; fs::is_directory(path, unknown)) {
        return DroppedKind::Results;
    }
    if (const DroppedKind kind = kindByStart(path); kind != DroppedKind::Unknown) {
        return kind;
    }
    try {
        const SourceFile file = readSource(path);
        return importerOf(file) != nullptr ? DroppedKind::Results : kindOfOther(file);
    } catch (const Error&) {
        return DroppedKind::Unknown;
    }
}

} // namespace fg
