#include "core/exchange/json_documents.h"
#include "core/exchange/tools/elbencho.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::tools {
namespace {

void put(ElbenchoPhase& phase, const std::string& name, const JsonValue& value)
{
    if (value.text() == "true" || value.text() == "false" || value.flag()) {
        phase.figures[name] = value.flag().value_or(value.text() == "true") ? 1 : 0;
    } else if (const std::optional<double> number = value.number(); number >= 0 && number < 1e18) {
        phase.figures[name] = *number;
    }
}

void putAmounts(ElbenchoPhase& phase, const JsonValue& done, std::string_view when)
{
    put(phase, fmt::format("time ms [{}]", when), done["elapsed_time_ms"]);
    put(phase, fmt::format("errors [{}]", when), done["errors"]["total"]);
    for (const std::string_view name : split("entries/s,iops,bytes/s,entries,ios,bytes", ',')) {
        put(phase, fmt::format("{} [{}]", name, when), done[name]);
        put(phase, fmt::format("rwmix read {} [{}]", name, when), done["rwmix_read"][name]);
    }
}

void putLatencies(ElbenchoPhase& phase, const std::string& name, const JsonValue& latency)
{
    put(phase, name + " lat us [avg]", latency["avg_us"]);
    put(phase, name + " lat us [max]", latency["max_us"]);
    for (const JsonValue& percentile : latency["percentiles_us"].items()) {
        put(phase, fmt::format("{} lat us [p{}]", name, percentile.key), percentile);
    }
}

ElbenchoPhase phaseOf(const SourceFile& file, const JsonValue& root)
{
    const JsonValue& config = root["config"];
    const JsonValue& last = root["last_done"];
    ElbenchoPhase phase{.name = std::string(root["phase_type"].text()),
                        .form = ElbenchoForm::Json,
                        .label = std::string(root["label"].text()),
                        .version = std::string(config["version"].text()),
                        .pathType = std::string(config["path_type"].text()),
                        .arguments = wordsOf(config["command"].text()),
                        .stamp = fmt::format("{} {}", root["phase_id"].text(), root["iso_start_date"].text()),
                        .start = instantOf(root["iso_start_date"].text(), true)};
    phase.arguments.erase(phase.arguments.begin(), phase.arguments.begin() + (phase.arguments.empty() ? 0 : 1));
    for (const std::string_view key :
         split("paths,hosts,threads,dirs,files,file_size,block_size,direct_io,io_depth", ',')) {
        put(phase, replaceAll(key, "_", " "), config[key]);
    }
    put(phase, "random", config["random_offsets"]);
    putAmounts(phase, root["first_done"], "first");
    putAmounts(phase, last, "last");
    putLatencies(phase, "io", last["latency"]["IO"]);
    putLatencies(phase, "ent", last["latency"]["entries"]);
    putLatencies(phase, "rwmix read io", last["latency"]["IO"]["rwmix_read"]);
    if (phase.name.empty() || !phase.figure("time ms [last]")) {
        file.refuse(root.line, R"(this phase has no "phase_type", or no "elapsed_time_ms" in "last_done". Ask for the )"
                               "file as elbencho wrote it.");
    }
    std::vector<std::string> kinds;
    for (const JsonValue& kind : last["errors"]["by_kind"].items()) {
        kinds.push_back(printable(kind.key, 40));
    }
    phase.error = join(kinds, ", ");
    return phase;
}

} // namespace

bool looksLikeElbenchoJson(const SourceFile& file)
{
    const std::string_view head = headOf(file);
    return has(head, "\"phase_type\"") &&
           (has(head, "\"iso_start_date\"") || has(head, "\"phase_id\"") || has(head, "\"last_done\""));
}

std::vector<ElbenchoPhase> readElbenchoJson(const SourceFile& file)
{
    std::vector<ElbenchoPhase> phases;
    for (const JsonDocument& document : readJsonDocuments(file)) {
        // As `jq --slurp` leaves them.
        const std::span<const JsonValue> items = document.root.items();
        const bool isList = !items.empty() && items[0].key.empty();
        for (const JsonValue& root : isList ? items : std::span(&document.root, 1)) {
            requireRoom(file, phases.size());
            phases.push_back(phaseOf(file, root));
        }
    }
    return phases;
}

} // namespace fg::tools
