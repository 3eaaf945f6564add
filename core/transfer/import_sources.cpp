#include "core/transfer/import_sources.h"

#include "core/measure/error.h"
#include "core/record/imported.h"
#include "core/record/measured_stall.h"
#include "core/store/kept_sources.h"
#include "core/store/new_file.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <list>
#include <set>

namespace fg {
namespace {

namespace fs = std::filesystem;

/// An evaluation may come from anyone, so no name in it may lead out of the folder.
fs::path within(const fs::path& folder, const std::string& name)
{
    fs::path path = folder;
    for (const fs::path& part : fs::path(name).relative_path()) {
        if (!part.empty() && part != "." && part != "..") {
            path /= part;
        }
    }
    return path == folder ? folder / "source" : path;
}

std::vector<KeptSource> keptTracesOf(const fs::path& evaluation, const Run& run)
{
    const std::vector<RankTrace> traces = rankTracesOf(run);
    std::vector<KeptSource> kept = keptSourcesOf(evaluation);
    std::erase_if(
        kept, [&](const KeptSource& each) { return std::ranges::count(traces, each.sha256, &RankTrace::sha256) == 0; });
    if (kept.empty()) {
        throw BadInput(
            fmt::format("cannot get the sources of run {}: its traces were too large to keep, or this is a slim "
                        "copy. `feedgauge results --json` has their names and SHA-256.",
                        run.id));
    }
    return kept;
}

std::vector<KeptSource> sourcesToSave(const fs::path& evaluation, std::optional<RunId> run)
{
    if (!run) {
        std::vector<KeptSource> all = keptSourcesOf(evaluation);
        if (all.empty()) {
            throw BadInput(fmt::format("cannot get source files from {}: it keeps none. `feedgauge import` adds them, "
                                       "and a slim copy leaves them out.",
                                       evaluation.string()));
        }
        return all;
    }
    const std::optional<Run> found = StoreReader(evaluation).run(*run);
    if (found && isProfilerRun(*found)) {
        return keptTracesOf(evaluation, *found);
    }
    if (!found || !isImported(*found)) {
        throw BadInput(fmt::format("cannot get the sources of run {}: {} has no such imported run. `feedgauge results` "
                                   "lists them.",
                                   *run, evaluation.string()));
    }
    std::vector<KeptSource> sources;
    for (const ImportRecord::File& file : importOf(*found).files) {
        sources.push_back({file.sha256, file.name});
    }
    return sources;
}

} // namespace

std::vector<fs::path> saveKeptSources(const fs::path& evaluation, std::optional<RunId> run, const fs::path& folder)
{
    std::vector<fs::path> paths;
    std::set<fs::path> taken;
    std::list<NewFile> files;
    for (const KeptSource& source : sourcesToSave(evaluation, run)) {
        const std::string bytes = contentOfSource(evaluation, source);
        const fs::path wanted = within(folder, source.name);
        fs::path path = wanted;
        for (int number = 2; !taken.insert(path).second; ++number) {
            path.replace_filename(
                fmt::format("{} ({}){}", wanted.stem().string(), number, wanted.extension().string()));
        }
        // NewFile says what is wrong with the folder.
        std::error_code ignored;
        fs::create_directories(path.parent_path(), ignored);
        std::ofstream out(files.emplace_back(path).draft(), std::ios::binary);
        if (!out.write(bytes.data(), std::ssize(bytes)).flush()) {
            throw Error(
                fmt::format("cannot write {}: {}. Choose another folder.", path.string(), systemMessage(errno)));
        }
        paths.push_back(std::move(path));
    }
    for (NewFile& file : files) {
        file.publish();
    }
    return paths;
}

} // namespace fg
