#include "core/transfer/import_forecast.h"

#include "core/analysis/imports.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/transfer/import_runs.h"

#include <fmt/core.h>

namespace fg {

doc::Blocks forecastMatches(const std::filesystem::path& evaluation, const ImportPreview& preview)
{
    if (std::error_code unknown; !std::filesystem::exists(evaluation, unknown)) {
        return {};
    }
    const SnapshotWithImports snapshot(evaluation);
    std::map<std::string, const Run*> held;
    for (const Run& run : snapshot.runs) {
        if (isImported(run)) {
            held.emplace(importOf(run).identity, &run);
        }
    }
    // Runs of which the same is to be said are named together.
    std::vector<std::string> texts;
    std::map<std::string, std::vector<std::string>> names;
    for (const PreviewedRun& each : runsOf(preview)) {
        const Run& run = each.item.run;
        std::string text;
        if (const auto same = held.find(each.identity); same != held.end()) {
            text = fmt::format("It was imported before, as run {} of {}.", same->second->id, same->second->candidate);
        } else if (run.counts()) {
            text = matchOf(run, snapshot.sets).text();
            text = text.empty() ? "The evaluation has no run of its kind to set it beside." : text;
        }
        if (!text.empty()) {
            addOnce(texts, text);
            addOnce(names[text], run.lead().workload);
        }
    }
    for (std::string& text : texts) {
        text = fmt::format("{}: {}", join(names[text], ", "), text);
    }
    return texts.empty() ? doc::Blocks() : doc::Blocks{doc::Heading{"What it matches"}, doc::List{texts}};
}

} // namespace fg
