#include "core/plan/trace_table.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/plan/traces.h"
#include "core/settings/toml_string.h"

#include <fmt/core.h>

namespace fg {
namespace {

namespace fs = std::filesystem;

/// With its folder's links resolved, as a plan's are.
fs::path wholePath(const fs::path& file)
{
    std::error_code unknown;
    return fs::weakly_canonical(fs::absolute(file, unknown).parent_path(), unknown) / file.filename();
}

std::string pathInPlan(const fs::path& file, const fs::path& planFolder)
{
    const fs::path below =
        planFolder.empty() ? "" : file.lexically_relative(wholePath(planFolder / "plan").parent_path());
    const bool isBelow = !below.empty() && *below.begin() != "..";
    const std::string path = isBelow ? below.string() : file.string();
    if (path != printable(path, 4096) || path != trim(path) || path.find('\n') != std::string::npos) {
        throw BadInput(fmt::format("a plan cannot name {}, which has odd characters. Rename it.", quote(path)));
    }
    return path.starts_with('~') ? "./" + path : path;
}

} // namespace

std::string TraceTable::text() const
{
    return "[[workload]]\n" + join(lines, "\n") + "\n";
}

TraceTable traceTableFor(const fs::path& file, const fs::path& planFolder, std::stop_token stop,
                         std::function<void(double)> progress)
{
    const std::string path = pathInPlan(wholePath(file), planFolder);
    const std::shared_ptr<const PlannedTrace> planned =
        loadTrace(wholePath(file), std::move(stop), std::move(progress));
    const IoTrace& trace = planned->content;
    std::vector<std::string> sentences{fmt::format("{}: {}.", trace.format, describe(trace.facts))};
    sentences.insert(sentences.end(), trace.notes.begin(), trace.notes.end());

    const std::string fileName = file.filename().string();
    const std::string_view name = trim(std::string_view(fileName).substr(0, fileName.find('.')));
    TraceTable table{.name = name.empty() ? "trace" : printable(name, 48), .summary = join(sentences, " ")};
    for (const std::string& sentence : sentences) {
        table.lines.push_back("# " + sentence);
    }
    table.lines.insert(
        table.lines.end(),
        {"name = " + tomlString(table.name), "kind = \"trace\"", "file = " + tomlString(path),
         trace.facts.microseconds > 0 ? R"(timing = "recorded"  # or "fastest")" : R"(timing = "fastest")"});
    if (trace.format.starts_with("fio")) {
        table.lines.emplace_back("rank_depth = 1  # an iolog does not say: give its job's iodepth");
    }
    if (trace.facts.unaligned > 0) {
        table.lines.emplace_back(R"(cache = "cold"  # "direct" would widen its requests to multiples of 4 KiB)");
    }
    return table;
}

} // namespace fg
