#include "core/transfer/import_runs.h"

#include "core/analysis/metric.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/record/imported.h"
#include "core/transfer/import_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostNodes = 10'000;
constexpr std::size_t mostParts = 10'000;

std::optional<double> positive(std::optional<double> value)
{
    return value && *value > 0 && std::isfinite(*value) ? value : std::nullopt;
}

/// None unless the source gives all, and they are such as a plan can ask for.
std::optional<WorkloadSettings> completeSettings(const ForeignRun& run)
{
    try {
        return run.settingsAreComplete ? std::optional(WorkloadSettings(run.kind, run.settings)) : std::nullopt;
    } catch (const SettingError&) {
        return std::nullopt;
    }
}

/// Spelt as we would, so that equal values are seen to be.
std::string canonical(const std::string& kind, const std::string& key, const std::string& text)
{
    try {
        const std::vector<Setting>& settings = workloadKind(kind).settings;
        const auto setting = std::ranges::find(settings, key, &Setting::name);
        if (setting == settings.end()) {
            return asName(text);
        }
        const std::optional<std::string> notation = setting->inNotation(text);
        return notation ? *notation : setting->spell(setting->parse(text));
    } catch (const BadInput&) {
        return asName(text);
    }
}

std::string governingMetricOf(const ForeignRun& run, const ReportedFigures& figures)
{
    if (Metric::named(run.governingMetric)) {
        return run.governingMetric;
    }
    for (const char* ending : {".stall", ".throughput", ".iops"}) {
        for (const auto& [name, value] : figures) {
            if (name.ends_with(ending)) {
                return name;
            }
        }
    }
    return "read.throughput";
}

ImportRecord recordOf(const ForeignRun& run, const std::string& tool)
{
    ImportRecord record{.tool = asName(tool),
                        .nodeCount = run.nodeCount > 0U ? run.nodeCount : std::nullopt,
                        .seconds = positive(run.seconds),
                        .gpus = run.gpus > 0U ? run.gpus : std::nullopt,
                        .depth = positive(run.depth),
                        .requestBytes = positive(run.requestBytes),
                        .figures = figuresOf(run)};
    if (record.nodeCount > mostNodes || run.parts.size() > mostParts || record.seconds > 365.0 * 24 * 3600) {
        throw BadInput(
            fmt::format("a run may have at most {} nodes and {} jobs, and last a year", mostNodes, mostParts));
    }
    for (const std::string& option : std::set(run.otherOptions.begin(), run.otherOptions.end())) {
        record.otherOptions.push_back(asName(option));
    }
    for (const auto& [label, text] : run.details) {
        record.details.emplace_back(asName(label), asName(text, 1500));
    }
    for (const std::string& doubt : run.doubts) {
        record.doubts.push_back(asName(doubt, 1500));
    }
    return record;
}

/// By what was reported, and not by the file, whose name and line ends may change. No name is part of it either, as
/// some tools have that only in the path.
std::string contentOf(const ForeignRun& run, const ImportRecord& record, const SourceFile& file)
{
    std::string text = fmt::format("{} {} {} {}\n", nameOf(run.state), run.startedAt, record.seconds.value_or(0),
                                   record.gpus.value_or(0));
    for (const auto& [name, value] : record.figures) {
        text += fmt::format("{}={}\n", name, value);
    }
    // A failure may have no figure to tell it from another.
    return run.state == RunState::Failed && record.figures.empty() ? text + hashText(trim(file.text)) : text;
}

/// What tells two runs of one file apart whose figures are equal.
std::string descriptionOf(const ForeignRun& run)
{
    std::string text = run.workload + '\n' + join(run.otherOptions, "\n");
    for (const auto& [key, value] : run.settings) {
        text += fmt::format("\n{}={}", key, value);
    }
    return text;
}

std::vector<RunNode> nodesOf(ImportRecord& record, std::span<const ImportedPart> parts)
{
    std::vector<RunNode> nodes;
    std::set<std::string> seen{""};
    for (const ImportedPart& part : parts) {
        if (seen.insert(part.host).second) {
            nodes.push_back({part.host});
        }
    }
    record.namesHosts = record.nodeCount == nodes.size();
    if (!record.namesHosts) {
        nodes.assign(record.nodeCount.value_or(1), {});
        for (std::size_t place = 0; place < nodes.size(); ++place) {
            nodes[place].host = nodes.size() == 1 ? "(unnamed)" : fmt::format("(unnamed {})", place + 1);
        }
    }
    return nodes;
}

void addSettings(Run& run, ImportRecord& record, const ForeignRun& foreign)
{
    Stream& stream = run.streams.front();
    const std::optional<WorkloadSettings> settings = completeSettings(foreign);
    record.settingsAreComplete = settings.has_value();
    record.canMatch = settings && record.nodeCount;
    run.fingerprint = "unknown-" + record.identity;
    if (!settings) {
        stream.governingMetric = governingMetricOf(foreign, record.figures);
        for (const auto& [key, text] : foreign.settings) {
            stream.settings[key] = canonical(foreign.kind, key, text);
        }
        return;
    }
    stream.settings = settings->texts();
    stream.governingMetric = settings->kind().governingMetric(*settings);
    if (record.canMatch) {
        // With options that we have no setting for, it can match only another tool's run of the same job.
        run.fingerprint = record.otherOptions.empty()
                              ? settings->fingerprint()
                              : hashText(settings->fingerprint() + '\n' + join(record.otherOptions, "\n"));
    }
}

ImportParcel::Item itemOf(const ForeignRun& foreign, ImportRecord record, const std::string& workload)
{
    ImportParcel::Item item{.ticks = courseOf(foreign)};
    record.hasCourse = !item.ticks.empty();
    Timeline timeline;
    if (record.hasCourse) {
        timeline.interval = item.ticks.front().length;
        timeline.duration = (item.ticks.back().tick * timeline.interval) + item.ticks.back().length;
    } else {
        timeline.duration = std::max<Duration>(Duration(std::llround(record.seconds.value_or(1) * 1e9)), 1ms);
        timeline.interval = timeline.duration;
        item.ticks = tickOfTotals(foreign, timeline.duration);
    }
    std::vector<ImportedPart> parts;
    parts.reserve(foreign.parts.size());
    for (const ForeignPart& part : foreign.parts) {
        parts.push_back({asName(part.name), asName(part.host), figuresOf(part.ops)});
    }
    std::string scale = "unknown scale";
    if (record.nodeCount) {
        scale = *record.nodeCount == 1 ? "node" : plural(*record.nodeCount, "node");
    }
    item.run = {.scale = std::move(scale),
                .source = std::string(importedSource),
                .state = foreign.state,
                .error = printable(foreign.error),
                .startedAt = asName(foreign.startedAt),
                .streams = {{.workload = workload.empty() ? record.tool : workload,
                             .kind = foreign.kind,
                             .path = asName(foreign.path, 1000),
                             .timeline = timeline}},
                .nodes = nodesOf(record, parts)};
    addSettings(item.run, record, foreign);
    item.run.nodes.front().facts = factsOf(record, parts);
    return item;
}

void addRuns(std::vector<PreviewedRun>& runs, const ImportPreview::Batch& batch, const std::string& workload)
{
    const std::vector<KeptSource> kept = keptSourcesOf(batch);
    std::map<std::pair<const SourceFile*, std::string>, std::vector<std::string>> alike;
    for (const ForeignRun& foreign : batch.results.runs) {
        const SourceFile& file = batch.files.at(foreign.sources.empty() ? 0 : foreign.sources.front());
        try {
            ImportRecord record = recordOf(foreign, batch.results.tool);
            const std::string content = contentOf(foreign, record, file);
            std::vector<std::string>& others = alike[{&file, content}];
            const auto place = std::ranges::find(others, descriptionOf(foreign)) - others.begin();
            others.push_back(descriptionOf(foreign));
            PreviewedRun run{.identity = hashText(fmt::format("{}\n{}", place, content))};
            if (std::ranges::count(runs, run.identity, &PreviewedRun::identity) > 0) {
                continue;
            }
            record.identity = run.identity;
            for (const std::size_t source : foreign.sources) {
                record.files.push_back({kept.at(source).name, kept.at(source).sha256});
                run.sources.emplace_back(kept.at(source), batch.files.at(source).bytes);
            }
            run.item = itemOf(foreign, std::move(record), asName(workload.empty() ? foreign.workload : workload));
            runs.push_back(std::move(run));
        } catch (const BadInput& problem) {
            file.refuse(0, fmt::format("cannot import {}: {}. Check that the file is as the tool wrote it.",
                                       quote(foreign.workload), problem.what()));
        }
    }
}

} // namespace

std::string uuidOfImport(const std::string& candidate, const std::string& identity)
{
    const std::string hash = hashText(candidate + '\n' + identity);
    return fmt::format("{}-{}-8{}-8{}-{}", hash.substr(0, 8), hash.substr(8, 4), hash.substr(13, 3), hash.substr(17, 3),
                       hash.substr(20));
}

std::string asName(std::string_view text, std::size_t limit)
{
    return std::string(trim(printable(replaceAll(replaceAll(text, "\n", " "), "\t", " "), limit)));
}

std::vector<KeptSource> keptSourcesOf(const ImportPreview::Batch& batch)
{
    std::error_code unknown;
    std::vector<fs::path> paths;
    fs::path shared;
    for (const SourceFile& file : batch.files) {
        const fs::path& path = paths.emplace_back(fs::absolute(file.path, unknown).lexically_normal());
        shared = paths.size() == 1 ? path.parent_path() : shared;
        while (shared.has_relative_path() && std::ranges::mismatch(shared, path).in1 != shared.end()) {
            shared = shared.parent_path();
        }
    }
    std::vector<KeptSource> kept;
    kept.reserve(paths.size());
    for (std::size_t place = 0; place < paths.size(); ++place) {
        const std::string& bytes = batch.files[place].bytes;
        kept.push_back({.sha256 = sha256Of(bytes),
                        .name = asName(paths[place].lexically_relative(shared).string(), 1000),
                        .size = bytes.size()});
    }
    return kept;
}

std::vector<PreviewedRun> runsOf(const ImportPreview& preview, const std::string& workload)
{
    std::vector<PreviewedRun> runs;
    for (const ImportPreview::Batch& batch : preview.batches) {
        addRuns(runs, batch, workload);
    }
    return runs;
}

} // namespace fg
