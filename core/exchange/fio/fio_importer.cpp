#include "core/exchange/fio/log_owners.h"
#include "core/exchange/fio/text_fields.h"
#include "core/exchange/importer.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {
namespace {

bool holdsResults(const SourceFile& file)
{
    return looksLikeFioJson(file.text) || looksLikeFioText(file.text);
}

/// `--minimal`, which has neither options nor, from one version to the next, the same columns.
bool isTerse(const SourceFile& file)
{
    const std::string_view start = trim(std::string_view(file.text).substr(0, 64));
    return start.find(";fio-") == 1;
}

bool recognises(const SourceFile& file)
{
    return looksLikeFioLog(file) || isTerse(file) || holdsResults(file);
}

/// Asked for both forms, fio prints each result twice, and the JSON says more.
std::vector<FioOutput> outputsIn(const SourceFile& file, std::vector<std::string>& notes)
{
    if (!looksLikeFioJson(file.text)) {
        return readFioText(file, notes);
    }
    std::vector<FioOutput> outputs = readFioJson(file);
    if (has(file.text, ": (groupid=")) {
        std::set<std::string> outlines;
        for (const FioOutput& output : outputs) {
            outlines.insert(output.outline());
        }
        std::ranges::copy_if(readFioText(file, notes), std::back_inserter(outputs),
                             [&](const FioOutput& text) { return !outlines.contains(text.outline()); });
        std::ranges::stable_sort(outputs, {}, &FioOutput::line);
    }
    return outputs;
}

/// Equal only for two copies of one result.
std::string identityOf(const FioOutput& output)
{
    std::string identity = output.localTime + output.outline();
    for (const FioJob& job : output.jobs) {
        for (const auto& [name, direction] : job.directions) {
            identity += fmt::format("{} {} {} {};", name, direction.bytes.value_or(0), direction.iops.value_or(0),
                                    direction.total.mean.value_or(0));
        }
    }
    return identity;
}

ForeignResults read(std::span<const SourceFile> files)
{
    ForeignResults results;
    std::vector<FioRun> runs;
    std::vector<FioLog> logs;
    std::set<std::string> seen;
    std::set<std::string> versions;
    for (std::size_t at = 0; at < files.size(); ++at) {
        const SourceFile& file = files[at];
        if (!holdsResults(file)) {
            if (isTerse(file)) {
                file.refuse(0, "this is fio's terse output, which is not read. Run fio with --output-format=json+.");
            }
            logs.push_back(fioLogOf(file));
            continue;
        }
        for (const FioOutput& output : outputsIn(file, results.notes)) {
            if (!seen.insert(identityOf(output)).second) {
                results.notes.push_back(fmt::format("{}:{}: this result was given twice, and counts once.",
                                                    printable(file.path.string()), output.line));
                continue;
            }
            versions.insert(output.version);
            for (FioRun& made : runsOf(output, file, results.notes)) {
                made.run.sources = {at};
                runs.push_back(std::move(made));
            }
        }
    }
    placeLogs(runs, logs, files, results.notes);
    if (runs.empty() && !files.empty()) {
        files.front().refuse(0, logs.size() == files.size()
                                    ? "this log of fio's is empty. Give fio's result, or a log with rows."
                                    : "fio shows no requests and no error here, so there is nothing to import. Run it "
                                      "again, and give its whole output.");
    }
    results.tool = versions.size() == 1 && !versions.begin()->empty() ? "fio " + *versions.begin() : "fio";
    for (FioRun& made : runs) {
        results.runs.push_back(std::move(made.run));
    }
    return results;
}

} // namespace

Importer fioImporter()
{
    return {"fio", recognises, read};
}

} // namespace fg
