#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fg {
namespace {

// docs/store.md describes these.
constexpr const char* toolFact = "import.tool";
constexpr const char* identityFact = "import.identity";
constexpr const char* canMatchFact = "import.can_match";
constexpr const char* completeFact = "import.settings_complete";
constexpr const char* nodesFact = "import.nodes";
constexpr const char* namesHostsFact = "import.names_hosts";
constexpr const char* courseFact = "import.course";
constexpr const char* secondsFact = "import.seconds";
constexpr const char* gpusFact = "import.gpus";
constexpr const char* depthFact = "import.depth";
constexpr const char* requestFact = "import.request_bytes";
constexpr std::string_view figurePrefix = "import.figure.";
// A number of five digits follows each of these.
constexpr std::string_view filePrefix = "import.file.";
constexpr std::string_view optionPrefix = "import.option.";
constexpr std::string_view detailPrefix = "import.detail.";
constexpr std::string_view doubtPrefix = "import.doubt.";
constexpr std::string_view partPrefix = "import.part.";
constexpr std::size_t digits = 5;

std::string numbered(std::string_view prefix, std::size_t place)
{
    return fmt::format("{}{:0{}}", prefix, place + 1, digits);
}

/// Gives `take` the rest of each name, and the value.
template <class Take>
void forEachUnder(const Run& run, std::string_view prefix, const Take& take)
{
    const Facts& facts = run.nodes.front().facts;
    for (auto each = facts.lower_bound(prefix); each != facts.end() && each->first.starts_with(prefix); ++each) {
        take(std::string_view(each->first).substr(prefix.size()), each->second);
    }
}

void addFigure(ReportedFigures& figures, std::string_view name, std::string_view text)
{
    double value = 0;
    if (std::from_chars(text.begin(), text.end(), value).ec == std::errc{} && isReportable(name, value)) {
        figures.emplace(name, value);
    }
}

std::pair<std::string, std::string> cutAt(const std::string& text, char separator)
{
    const std::size_t cut = std::min(text.find(separator), text.size());
    return {text.substr(0, cut), text.substr(std::min(cut + 1, text.size()))};
}

std::optional<double> numberIn(const Run& run, const char* name)
{
    const std::optional<double> value = run.nodes.front().number(name);
    return value && *value > 0 && *value < 1e15 ? value : std::nullopt;
}

Duration lengthOf(const Run& run)
{
    const double seconds = std::min(numberIn(run, secondsFact).value_or(0), 1e9);
    return Duration(std::llround(seconds * 1e9));
}

/// Of jobs that ran at the same time, whose amounts and rates add up. Their latencies do not.
ReportedFigures together(std::span<const ImportedPart* const> parts)
{
    if (parts.size() == 1) {
        return parts.front()->figures;
    }
    ReportedFigures sum;
    for (const ImportedPart* part : parts) {
        for (const auto& [name, value] : part->figures) {
            const std::string_view statistic = std::string_view(name).substr(name.find('.') + 1);
            if (statistic == "max") {
                sum[name] = std::max(sum[name], value);
            } else if (statistic != "mean" && !statistic.starts_with('p')) {
                sum[name] += value;
            }
        }
    }
    return sum;
}

} // namespace

bool isImported(const Run& run)
{
    return run.source == importedSource && !run.nodes.empty() && run.nodes.front().facts.contains(toolFact);
}

Facts factsOf(const ImportRecord& record, std::span<const ImportedPart> parts)
{
    Facts facts{{toolFact, record.tool}, {identityFact, record.identity}};
    for (const auto& [name, holds] : {std::pair{canMatchFact, record.canMatch},
                                      {completeFact, record.settingsAreComplete},
                                      {namesHostsFact, record.namesHosts},
                                      {courseFact, record.hasCourse}}) {
        facts[name] = holds ? "true" : "false";
    }
    for (const auto& [name, value] : {std::pair<const char*, std::optional<double>>{nodesFact, record.nodeCount},
                                      {secondsFact, record.seconds},
                                      {gpusFact, record.gpus},
                                      {depthFact, record.depth},
                                      {requestFact, record.requestBytes}}) {
        if (value) {
            facts[name] = fmt::format("{}", *value);
        }
    }
    const auto addFigures = [&](const std::string& prefix, const ReportedFigures& figures) {
        for (const auto& [name, value] : figures) {
            facts[prefix + name] = fmt::format("{}", value);
        }
    };
    const auto addList = [&](std::string_view prefix, const auto& items, const auto& textOf) {
        for (std::size_t place = 0; place < items.size(); ++place) {
            facts[numbered(prefix, place)] = textOf(items[place]);
        }
    };
    addFigures(std::string(figurePrefix), record.figures);
    addList(filePrefix, record.files, [](const ImportRecord::File& file) { return file.sha256 + ' ' + file.name; });
    addList(optionPrefix, record.otherOptions, std::identity());
    addList(detailPrefix, record.details, [](const auto& detail) { return detail.first + '\n' + detail.second; });
    addList(doubtPrefix, record.doubts, std::identity());
    addList(partPrefix, parts, [](const ImportedPart& part) { return part.name + '\n' + part.host; });
    for (std::size_t place = 0; place < parts.size(); ++place) {
        addFigures(numbered(partPrefix, place) + '.', parts[place].figures);
    }
    return facts;
}

ImportRecord importOf(const Run& run)
{
    const RunNode& node = run.nodes.front();
    const std::optional<double> gpus = numberIn(run, gpusFact);
    ImportRecord record{.tool = node.fact(toolFact),
                        .identity = node.fact(identityFact),
                        .canMatch = node.fact(canMatchFact) == "true",
                        .settingsAreComplete = node.fact(completeFact) == "true",
                        .nodeCount = knownNodeCount(run),
                        .namesHosts = node.fact(namesHostsFact) == "true",
                        .hasCourse = !hasOnlyTotals(run),
                        .seconds = numberIn(run, secondsFact),
                        .gpus = gpus ? std::optional(static_cast<std::size_t>(*gpus)) : std::nullopt,
                        .depth = numberIn(run, depthFact),
                        .requestBytes = numberIn(run, requestFact)};
    forEachUnder(run, figurePrefix,
                 [&](std::string_view name, const std::string& text) { addFigure(record.figures, name, text); });
    forEachUnder(run, filePrefix, [&](std::string_view, const std::string& text) {
        auto [sha256, name] = cutAt(text, ' ');
        record.files.push_back({std::move(name), std::move(sha256)});
    });
    forEachUnder(run, optionPrefix,
                 [&](std::string_view, const std::string& text) { record.otherOptions.push_back(text); });
    forEachUnder(run, detailPrefix,
                 [&](std::string_view, const std::string& text) { record.details.push_back(cutAt(text, '\n')); });
    forEachUnder(run, doubtPrefix, [&](std::string_view, const std::string& text) { record.doubts.push_back(text); });
    return record;
}

std::vector<ImportedPart> importedPartsOf(const Run& run)
{
    std::vector<ImportedPart> parts;
    forEachUnder(run, partPrefix, [&](std::string_view rest, const std::string& text) {
        if (rest.size() <= digits) {
            auto [name, host] = cutAt(text, '\n');
            parts.push_back({std::move(name), std::move(host)});
        } else if (!parts.empty()) {
            addFigure(parts.back().figures, rest.substr(digits + 1), text);
        }
    });
    return parts;
}

Interval reportedTotals(const Run& run)
{
    return reportedInterval(importOf(run).figures, lengthOf(run));
}

std::vector<Interval> reportedByNode(const Run& run)
{
    if (knownNodeCount(run) == 1U) {
        return {reportedTotals(run)};
    }
    const std::vector<ImportedPart> parts = importedPartsOf(run);
    std::map<std::string, std::vector<const ImportedPart*>> byHost;
    for (const ImportedPart& part : parts) {
        byHost[part.host].push_back(&part);
    }
    std::vector<Interval> nodes;
    nodes.reserve(run.nodes.size());
    for (const RunNode& node : run.nodes) {
        nodes.push_back(reportedInterval(together(byHost[node.host]), lengthOf(run)));
    }
    return nodes;
}

std::optional<std::size_t> knownNodeCount(const Run& run)
{
    return isImported(run) && !run.nodes.front().facts.contains(nodesFact) ? std::nullopt
                                                                           : std::optional(run.nodes.size());
}

bool hasOnlyTotals(const Run& run)
{
    return isImported(run) && run.nodes.front().fact(courseFact) != "true";
}

} // namespace fg
