#include "core/transfer/export.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/mixes.h"
#include "core/store/slim.h"
#include "core/transfer/export_text.h"
#include "core/transfer/fio_export.h"
#include "core/transfer/import_sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

std::vector<std::string> writeSlim(const ExportTask& task)
{
    writeSlimCopy(task.evaluation, task.output, task.stop, task.progress);
    return {};
}

JobChoice jobChoiceOf(const ExportOptions& options)
{
    return {.candidate = options.candidate.value_or(""), .run = options.run, .path = options.path.value_or("")};
}

std::vector<std::string> writeJob(const ExportTask& task)
{
    return writeFioJob(task.evaluation, task.output, jobChoiceOf(task.options));
}

std::vector<std::string> writeKit(const ExportTask& task)
{
    return writeVendorKit(task.evaluation, task.output, jobChoiceOf(task.options));
}

std::vector<std::string> writeSources(const ExportTask& task)
{
    const std::vector<std::filesystem::path> files = saveKeptSources(task.evaluation, task.options.run, task.output);
    return {files.size() == 1
                ? fmt::format("It holds {}, as it was imported.", printable(files.front().filename().string()))
                : fmt::format("It holds {}, as they were imported.", plural(files.size(), "file"))};
}

constexpr std::array formats{
    ExportFormat{.name = "csv",
                 .title = "Figures as CSV",
                 .help = "One figure a row, for spreadsheets, pandas and R. What is not known stays empty.",
                 .ending = ".csv",
                 .heeds = {.candidate = true, .workload = true, .run = true, .ticks = true, .nodes = true},
                 .write = writeCsv},
    ExportFormat{.name = "hlog",
                 .title = "HdrHistogram log",
                 .help = "Every tick's latency histogram, tagged by run and operation, for HdrHistogram's tools.",
                 .ending = ".hlog",
                 .heeds = {.candidate = true, .workload = true, .run = true, .nodes = true},
                 .write = writeHdrLog},
    ExportFormat{.name = "fio",
                 .title = "fio job",
                 .help = "The equivalent fio job for one candidate, with notes on where fio will differ.",
                 .ending = ".fio",
                 .heeds = {.candidate = true, .run = true, .path = true},
                 .withoutCandidate = "The first that fio can repeat",
                 .write = writeJob},
    ExportFormat{.name = "kit",
                 .title = "Kit for a vendor",
                 .help = "A zip file with the plan, the fio jobs and instructions. No results, hosts or rivals.",
                 .ending = "-kit.zip",
                 .heeds = {.candidate = true, .run = true, .path = true},
                 .withoutCandidate = "A new vendor",
                 .write = writeKit},
    ExportFormat{.name = "slim",
                 .title = "Slim copy",
                 .help = "A small evaluation without per-node ticks, to mail. Same whole-run figures; it holds all "
                         "prices.",
                 .ending = "-slim.feedgauge",
                 .write = writeSlim},
    ExportFormat{.name = "sources",
                 .title = "Imported source files",
                 .help = "The files that runs were imported from, byte for byte, in a folder.",
                 .ending = "-sources",
                 .heeds = {.run = true},
                 .write = writeSources},
};

void requireHeeded(const ExportFormat& format, bool given, bool HeededOptions::* heeds, std::string_view option)
{
    if (!given || format.heeds.*heeds) {
        return;
    }
    std::vector<std::string> others;
    for (const ExportFormat& other : formats) {
        if (other.heeds.*heeds) {
            others.emplace_back(other.name);
        }
    }
    throw BadInput(fmt::format("cannot export as {} with {}: that is only for {}. Leave it out.", format.name, option,
                               join(others, ", ")));
}

/// Keeps the runs that have this name. Letter case counts only where it tells two names apart.
void keepNamed(std::vector<Run>& runs, std::string_view what, const std::optional<std::string>& wanted,
               std::string (*nameIn)(const Run&))
{
    if (!wanted) {
        return;
    }
    std::vector<std::string> names;
    for (const Run& run : runs) {
        if (std::ranges::count(names, nameIn(run)) == 0) {
            names.push_back(nameIn(run));
        }
    }
    const bool exact = std::ranges::count(names, *wanted) > 0;
    std::erase_if(runs, [&](const Run& run) {
        return exact ? nameIn(run) != *wanted : lowerCase(nameIn(run)) != lowerCase(*wanted);
    });
    if (runs.empty()) {
        std::ranges::transform(names, names.begin(), quote);
        throw BadInput(fmt::format("cannot export the {} {}: none of the chosen runs has it. Name one of: {}.", what,
                                   quote(*wanted), printable(join(names, ", "))));
    }
}

} // namespace

std::span<const ExportFormat> exportFormats()
{
    return formats;
}

std::string describeExportFormats()
{
    std::string text = "Formats:";
    for (const ExportFormat& each : formats) {
        text += fmt::format("\n  {:<9}{}", each.name, each.help);
    }
    return text;
}

const ExportFormat& exportFormatNamed(std::string_view name)
{
    const auto* found = std::ranges::find(formats, lowerCase(name), &ExportFormat::name);
    if (found == formats.end()) {
        throw BadInput(fmt::format("cannot export as {}: there is no such format. Name one of these.\n{}", quote(name),
                                   describeExportFormats()));
    }
    return *found;
}

std::vector<std::string> exportAs(const ExportFormat& format, const ExportTask& task)
{
    const ExportOptions& options = task.options;
    requireHeeded(format, options.candidate.has_value(), &HeededOptions::candidate, "--candidate");
    requireHeeded(format, options.workload.has_value(), &HeededOptions::workload, "--workload");
    requireHeeded(format, options.scale.has_value(), &HeededOptions::workload, "--scale");
    requireHeeded(format, options.run.has_value(), &HeededOptions::run, "--run");
    requireHeeded(format, options.ticks, &HeededOptions::ticks, "--ticks");
    requireHeeded(format, options.nodes, &HeededOptions::nodes, "--nodes");
    requireHeeded(format, options.path.has_value(), &HeededOptions::path, "--path");

    std::vector<std::string> sentences = format.write(task);
    std::error_code isFolder;
    const Bytes size{std::filesystem::file_size(task.output, isFolder)};
    sentences.insert(sentences.begin(), fmt::format("Wrote {}{}.", printable(task.output.string()),
                                                    isFolder ? "" : fmt::format(" ({})", fg::format(size))));
    return sentences;
}

std::vector<Run> chosenRuns(std::vector<Run> runs, const ExportOptions& options)
{
    if (runs.empty()) {
        throw BadInput("cannot export: the evaluation has no runs. Run a plan, or import results, first.");
    }
    if (options.run) {
        std::erase_if(runs, [&](const Run& run) { return run.id != *options.run; });
        if (runs.empty()) {
            throw BadInput(fmt::format("cannot export run {}: there is no such run. `feedgauge results` lists them.",
                                       *options.run));
        }
    }
    runs = splitMixes(std::move(runs));
    keepNamed(runs, "candidate", options.candidate, [](const Run& run) { return run.candidate; });
    keepNamed(runs, "workload", options.workload, [](const Run& run) { return run.lead().workload; });
    keepNamed(runs, "scale", options.scale, [](const Run& run) { return run.scale; });
    return runs;
}

} // namespace fg
