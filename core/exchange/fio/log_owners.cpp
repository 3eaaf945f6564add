#include "core/exchange/fio/log_owners.h"

#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::filesystem::path folderOf(const SourceFile& file)
{
    return file.path.lexically_normal().parent_path();
}

bool canHaveWritten(const FioRun& made, const FioLog& log)
{
    const bool hasNumber =
        !made.numbers || !log.job || (*log.job >= made.numbers->first && *log.job < made.numbers->second);
    return hasNumber && (!made.logNames || made.logNames->contains(log.name));
}

/// Finds a log's run by its name and its job's number, and among several by its folder.
class Owners {
public:
    Owners(const std::vector<FioRun>& runs, std::span<const SourceFile> files) : runs_(runs)
    {
        for (std::size_t at = 0; at < runs.size(); ++at) {
            for (const std::size_t source : runs[at].run.sources) {
                byFolder_[folderOf(files[source])].insert(at);
            }
            all_.insert(at);
        }
    }

    /// The runs that are equally likely to have written it.
    [[nodiscard]] std::vector<std::size_t> of(const FioLog& log) const
    {
        for (std::filesystem::path folder = folderOf(*log.file);; folder = folder.parent_path()) {
            if (const auto found = byFolder_.find(folder); found != byFolder_.end()) {
                return among(found->second, log);
            }
            if (!folder.has_relative_path()) {
                return among(all_, log);
            }
        }
    }

private:
    [[nodiscard]] std::vector<std::size_t> among(const std::set<std::size_t>& near, const FioLog& log) const
    {
        std::vector<std::size_t> able;
        std::ranges::copy_if(near, std::back_inserter(able),
                             [&](std::size_t at) { return canHaveWritten(runs_[at], log); });
        std::vector<std::size_t> named;
        std::ranges::copy_if(able, std::back_inserter(named),
                             [&](std::size_t at) { return runs_[at].logNames || runs_[at].run.workload == log.name; });
        return named.empty() ? able : named;
    }

    const std::vector<FioRun>& runs_;
    std::map<std::filesystem::path, std::set<std::size_t>> byFolder_;
    std::set<std::size_t> all_;
};

void addSources(ForeignRun& run, const FioLogSet& logs, std::span<const SourceFile> files)
{
    for (const FioLog* log : logs) {
        run.sources.push_back(static_cast<std::size_t>(log->file - &files.front()));
    }
}

} // namespace

void placeLogs(std::vector<FioRun>& runs, std::span<const FioLog> logs, std::span<const SourceFile> files,
               std::vector<std::string>& notes)
{
    const Owners owners(runs, files);
    const bool hasResults = !runs.empty();
    std::map<std::size_t, FioLogSet> owned;
    std::map<std::pair<std::filesystem::path, std::string>, FioLogSet> alone;
    for (const FioLog& log : logs) {
        if (log.columns == 0) {
            continue; // That is usual: a synchronous engine has no submission latency.
        }
        const std::vector<std::size_t> found = owners.of(log);
        (found.size() == 1 ? owned[found.front()] : alone[{folderOf(*log.file), log.name}]).push_back(&log);
    }
    for (const auto& [at, set] : owned) {
        addLogs(runs[at], set);
        addSources(runs[at].run, set, files);
    }
    for (const auto& [key, set] : alone) {
        if (hasResults) {
            notes.push_back(fmt::format("{} and the logs beside it are a run of their own, as {} of the results can "
                                        "have written them. To join them, import them with their own result alone.",
                                        printable(set.front()->file->path.string()),
                                        owners.of(*set.front()).empty() ? "none" : "several"));
        }
        runs.push_back({.run = runOfLogs(set)});
        addSources(runs.back().run, set, files);
    }
}

} // namespace fg
