#include "core/exchange/secrets.h"
#include "core/exchange/unpacking.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/transfer/import_detection.h"
#include "core/transfer/import_runs.h"
#include "core/transfer/import_traces.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace fg {
namespace {

namespace fs = std::filesystem;

struct Listed {
    fs::path path;
    /// The folder that was named, if the file itself was not. Such a file need not be a result.
    fs::path folder;
};

/// It follows no link to a folder, so it can neither loop nor leave.
void addFolder(std::vector<Listed>& files, const fs::path& folder, const std::stop_token& stop)
{
    std::vector<fs::path> found;
    std::size_t seen = files.size();
    std::error_code failure;
    for (fs::recursive_directory_iterator each(folder, failure), end; !failure && each != end;
         each.increment(failure)) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        if (++seen > mostSourceFiles || each.depth() > deepestFolder) {
            refuseSource(folder, 0,
                         fmt::format("an import takes at most {} files, {} folders deep. Name the folder of one "
                                     "candidate's results.",
                                     mostSourceFiles, deepestFolder));
        }
        std::error_code unknown;
        // Such as .git, and macOS's ._summary.json.
        if (const std::string name = each->path().filename(); name.starts_with('.') || name == "__MACOSX") {
            each.disable_recursion_pending();
        } else if (each->is_regular_file(unknown)) {
            found.push_back(each->path());
        }
    }
    if (failure) {
        refuseSource(folder, 0, fmt::format("cannot list all of it: {}. Check its permissions.", failure.message()));
    }
    std::ranges::sort(found);
    for (fs::path& path : found) {
        files.push_back({std::move(path), folder});
    }
}

std::vector<Listed> filesAmong(std::span<const fs::path> sources, const std::stop_token& stop)
{
    std::vector<Listed> files;
    std::error_code unknown;
    for (const fs::path& source : sources) {
        if (fs::is_directory(source, unknown)) {
            addFolder(files, source, stop);
        } else {
            files.push_back({source});
        }
    }
    std::set<fs::path> seen;
    std::erase_if(files, [&](const Listed& each) {
        const fs::path real = fs::canonical(each.path, unknown);
        return !real.empty() && !seen.insert(real).second;
    });
    return files;
}

std::string someOf(std::span<const std::string> names)
{
    const std::span<const std::string> some = names.first(std::min<std::size_t>(names.size(), 3));
    return join(some, ", ") + (some.size() < names.size() ? " and others" : "");
}

/// Sorts files by the importer that recognises them.
class Sorter {
public:
    void take(const Listed& listed, const std::stop_token& stop, const std::function<void(double)>& progress)
    {
        const bool named = listed.folder.empty();
        const DroppedKind kind = kindByStart(listed.path);
        if (kind == DroppedKind::ProfilerTrace) {
            previewTrace(traces_, listed.path, stop, progress);
            return;
        }
        if (kind != DroppedKind::Unknown) {
            passOver(listed, kind);
            return;
        }
        SourceFile file;
        try {
            file = readSource(listed.path);
        } catch (const BadInput& problem) {
            if (named) {
                throw;
            }
            unreadable_.emplace_back(problem.what());
            others_.push_back(listed.path.filename());
            return;
        }
        if (named && trim(file.text).empty()) {
            file.refuse(0, "it is empty. Check that the tool has finished, and that all of the file was copied.");
        }
        const Importer* importer = importerOf(file);
        if (importer == nullptr) {
            passOver(listed, named ? kindOfOther(file) : DroppedKind::Unknown);
            return;
        }
        if (removeSecrets(file)) {
            withSecrets_.push_back(listed.path.filename());
        }
        held_ += std::max(file.bytes.size(), file.text.size());
        if (held_ > largestImport.count) {
            file.refuse(0, fmt::format("with it the import is over {}, which is the limit. Import it in parts.",
                                       format(largestImport)));
        }
        files_[importer].push_back(std::move(file));
    }

    ImportPreview read(const std::stop_token& stop)
    {
        ImportPreview preview{.traces = std::move(traces_)};
        for (auto& [importer, files] : files_) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            ForeignResults results = importer->read(files);
            std::ranges::move(std::exchange(results.notes, {}), std::back_inserter(preview.notes));
            preview.batches.push_back({std::move(files), std::move(results)});
        }
        if (!withSecrets_.empty()) {
            preview.notes.push_back(fmt::format("Found keys or passwords in {}. The evaluation keeps the text with {} "
                                                "in their place. Tell the sender, who may want to change them.",
                                                someOf(withSecrets_), inPlaceOfASecret));
        }
        if (!others_.empty()) {
            preview.notes.push_back(fmt::format("Passed over {} with no results that feedgauge can read: {}.",
                                                plural(others_.size(), "file"), someOf(others_)));
        }
        addUnreadable(preview.notes);
        for (std::string& note : preview.notes) {
            note = printable(note);
        }
        return preview;
    }

private:
    /// One may be a result that is damaged or too large, which must not go missing without a word.
    void addUnreadable(std::vector<std::string>& notes) const
    {
        const std::size_t told = std::min<std::size_t>(unreadable_.size(), 10);
        for (const std::string& reason : std::span(unreadable_).first(told)) {
            notes.push_back("Not read: " + reason);
        }
        if (told < unreadable_.size()) {
            notes.push_back(fmt::format("Not read either: {}. Import one by its name to see why.",
                                        plural(unreadable_.size() - told, "more file")));
        }
    }

    void passOver(const Listed& listed, DroppedKind kind)
    {
        if (listed.folder.empty()) {
            refuseAs(kind, listed.path);
        }
        others_.push_back(listed.path.filename());
    }

    /// In the order of the table.
    std::map<const Importer*, std::vector<SourceFile>> files_;
    std::vector<ImportPreview::Trace> traces_;
    std::vector<std::string> withSecrets_;
    std::vector<std::string> others_;
    /// Why some of the others could not even be read as text.
    std::vector<std::string> unreadable_;
    std::uint64_t held_ = 0;
};

void requireSomeButNotTooMany(const ImportPreview& preview, const fs::path& first)
{
    std::size_t runs = 0;
    std::size_t claims = 0;
    for (const ImportPreview::Batch& batch : preview.batches) {
        runs += batch.results.runs.size();
        claims += batch.results.claims.size();
    }
    if (runs + claims == 0 && preview.traces.empty()) {
        refuseSource(
            first, 0,
            fmt::format("there are no results to import. {}{}Name the output of fio, elbencho, MLPerf Storage, "
                        "DLIO, IO500 or gdsio, or claims as CSV.",
                        join(preview.notes, " "), preview.notes.empty() ? "" : " "));
    }
    if (runs > mostImportedRuns) {
        refuseSource(first, 0,
                     fmt::format("the import has {} runs, and the limit is {}. Name one candidate's results.", runs,
                                 mostImportedRuns));
    }
}

} // namespace

ImportPreview previewImport(std::span<const fs::path> sources, const std::stop_token& stop,
                            const std::function<void(double)>& progress)
{
    if (sources.empty()) {
        throw BadInput("cannot import: no source is named. Name a file or a folder of results.");
    }
    const std::vector<Listed> files = filesAmong(sources, stop);
    Sorter sorter;
    for (std::size_t place = 0; place < files.size(); ++place) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        const auto tell = [&](double share) {
            if (progress) {
                progress((static_cast<double>(place) + share) / static_cast<double>(files.size()));
            }
        };
        sorter.take(files[place], stop, tell);
        tell(1);
    }
    ImportPreview preview = sorter.read(stop);
    requireSomeButNotTooMany(preview, sources.front());
    return preview;
}

} // namespace fg
