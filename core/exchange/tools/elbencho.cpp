#include "core/exchange/tools/elbencho.h"

#include "core/exchange/importer.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace tools {
namespace {

/// What all three forms print alike.
std::string likenessOf(const ElbenchoPhase& phase)
{
    const auto figure = [&](const char* name) { return phase.figure(name).value_or(0); };
    const bool hasEntries = figure("entries/s [last]") > 0;
    return fmt::format("{} {} {} {}", phase.name, figure(hasEntries ? "entries/s [first]" : "iops [first]"),
                       figure(hasEntries ? "entries/s [last]" : "iops [last]"),
                       std::floor(figure("time ms [last]") / 1000));
}

/// The more exact form wins, and the other fills its gaps.
void joinInto(ElbenchoPhase& kept, ElbenchoPhase other)
{
    if (other.form > kept.form) {
        std::swap(kept, other);
    }
    kept.figures.merge(other.figures);
    kept.arguments = kept.arguments.empty() ? other.arguments : kept.arguments;
    kept.start = kept.start ? kept.start : other.start;
    kept.table = kept.arguments.empty() ? kept.table : 0;
    if (other.state != RunState::Complete) {
        kept.state = other.state;
        kept.error = other.error;
    }
    std::set<std::size_t> sources(kept.sources.begin(), kept.sources.end());
    sources.insert(other.sources.begin(), other.sources.end());
    kept.sources.assign(sources.begin(), sources.end());
}

std::vector<ElbenchoPhase> withoutTwins(std::vector<ElbenchoPhase> phases)
{
    std::vector<ElbenchoPhase> kept;
    // For each that is kept, the stamp of each form that went into it.
    std::vector<std::map<ElbenchoForm, std::string>> stamps;
    std::multimap<std::string, std::size_t> byLikeness;
    for (ElbenchoPhase& phase : phases) {
        const auto isTwin = [&](const auto& entry) {
            const auto stamp = stamps[entry.second].find(phase.form);
            return stamp == stamps[entry.second].end() || stamp->second == phase.stamp || stamp->second.empty() ||
                   phase.stamp.empty();
        };
        const std::string likeness = likenessOf(phase);
        const auto [first, last] = byLikeness.equal_range(likeness);
        if (const auto twin = std::find_if(first, last, isTwin); twin != last) {
            stamps[twin->second].emplace(phase.form, phase.stamp);
            joinInto(kept[twin->second], std::move(phase));
        } else {
            byLikeness.emplace(likeness, kept.size());
            stamps.push_back({{phase.form, phase.stamp}});
            kept.push_back(std::move(phase));
        }
    }
    return kept;
}

/// How much the phase did after the last sample, if the series can be of this phase.
std::optional<double> shortfallOf(const ElbenchoSeries& series, const ElbenchoPhase& phase)
{
    double longest = 0;
    double most = 0;
    for (const auto& [operation, samples] : series.samples) {
        ElbenchoSeries::Sample before;
        for (const ElbenchoSeries::Sample& sample : samples) {
            longest = std::max(longest, sample.milliseconds - before.milliseconds);
            most = std::max(most, sample.bytes - before.bytes);
            before = sample;
        }
    }
    const double time = phase.figure("time ms [last]").value_or(0) - series.milliseconds();
    // Its totals are rounded down to MiB.
    const double bytes = phase.figure("bytes [last]").value_or(0) +
                         phase.figure("rwmix read bytes [last]").value_or(0) + (2 * mib) - series.bytes();
    const bool fits =
        series.phase == phase.name && std::abs(time) <= 2 * longest && bytes >= 0 && bytes <= (4 * most) + (2 * mib);
    return fits ? std::optional(bytes) : std::nullopt;
}

/// The one whose command names the live file, or else the nearest in bytes.
std::optional<std::size_t> phaseFor(const ElbenchoSeries& series, const std::filesystem::path& path,
                                    const std::vector<ElbenchoPhase>& phases, const std::set<std::size_t>& taken)
{
    std::optional<std::pair<bool, double>> least;
    std::optional<std::size_t> best;
    for (std::size_t at = 0; at < phases.size(); ++at) {
        if (const auto shortfall = taken.contains(at) ? std::nullopt : shortfallOf(series, phases[at])) {
            const std::filesystem::path named = ElbenchoOptions(phases[at].arguments).text("livecsv");
            const std::pair distance(named.filename() != path.filename(), *shortfall);
            best = !least || distance < *least ? at : best;
            least = std::min(distance, least.value_or(distance));
        }
    }
    return best;
}

ForeignRun runOfSeries(const ElbenchoSeries& series)
{
    ForeignRun run{.kind = "block", .seconds = series.milliseconds() / 1000, .sources = {series.source}};
    for (const auto& [name, samples] : series.samples) {
        ForeignOperation& operation = run.ops[name];
        double count = 0;
        double before = 0;
        for (const ElbenchoSeries::Sample& sample : samples) {
            count = sample.count.value_or(count + (sample.iops * (sample.milliseconds - before) / 1000));
            before = sample.milliseconds;
        }
        operation.bytes = wholeOf(samples.back().bytes);
        operation.bytesPerSecond = samples.back().bytes / *run.seconds;
        operation.iops = count > 0 ? std::optional(count / *run.seconds) : std::nullopt;
    }
    if (run.ops.size() == 1) {
        run.settings["read_percent"] = run.ops.contains("read") ? "100" : "0";
    }
    run.workload = fmt::format("{} {} (live)", series.label.empty() ? "elbencho" : printable(series.label, 80),
                               run.settings.empty() ? series.phase : loadName(run.settings));
    run.governingMetric = leadingMetric(run.ops.begin()->first, std::nullopt);
    run.details.emplace_back("Phase", series.phase);
    run.doubts.emplace_back("It is worked out from live samples, and lacks what came after the last. elbencho's own "
                            "result is in its --csvfile, --jsonfile or --resfile.");
    return run;
}

class ElbenchoFiles {
public:
    explicit ElbenchoFiles(std::span<const SourceFile> files) : files_(files) {}

    ForeignResults read()
    {
        for (std::size_t source = 0; source < files_.size(); ++source) {
            take(source);
        }
        phases_ = withoutTwins(std::move(phases_));
        std::vector<std::optional<ForeignRun>> runs(phases_.size());
        std::ranges::transform(phases_, runs.begin(), runOfPhase);
        const std::vector<ForeignRun> lone = addCourses(runs);
        keep(runs, !lone.empty());
        results_.runs.insert(results_.runs.end(), lone.begin(), lone.end());
        if (results_.runs.empty()) {
            files_.front().refuse(0,
                                  "none of its phases has a rate of files or of bytes. Import the result of one that "
                                  "reads or writes.");
        }
        std::vector<std::string> versions(phases_.size());
        std::ranges::transform(phases_, versions.begin(), &ElbenchoPhase::version);
        results_.tool = toolName("elbencho", versions);
        return std::move(results_);
    }

private:
    void take(std::size_t source)
    {
        const SourceFile& file = files_[source];
        std::vector<ElbenchoPhase> phases;
        if (looksLikeElbenchoText(file)) {
            phases = readElbenchoText(file, results_.notes);
        } else if (looksLikeElbenchoCsv(file)) {
            phases = readElbenchoCsv(file);
        } else if (looksLikeElbenchoJson(file)) {
            phases = readElbenchoJson(file);
        } else {
            for (ElbenchoSeries& series : readElbenchoLive(file)) {
                requireRoom(file, series_.size());
                series.source = source;
                series_.push_back(std::move(series));
            }
        }
        for (ElbenchoPhase& phase : phases) {
            requireRoom(file, phases_.size());
            phase.sources = {source};
            phases_.push_back(std::move(phase));
        }
    }

    /// Gives the runs of the series that are of no phase.
    std::vector<ForeignRun> addCourses(std::vector<std::optional<ForeignRun>>& runs)
    {
        std::vector<ForeignRun> lone;
        std::set<std::size_t> taken;
        for (const ElbenchoSeries& series : series_) {
            const std::filesystem::path& path = files_[series.source].path;
            const std::optional<std::size_t> at = phaseFor(series, path, phases_, taken);
            const bool isPaired = at && runs[*at];
            ForeignRun& run = isPaired ? *runs[*at] : lone.emplace_back(runOfSeries(series));
            if (isPaired) {
                taken.insert(*at);
                run.sources.push_back(series.source);
            }
            run.ticks = series.ticks();
            if (run.ticks.empty()) {
                results_.notes.push_back(
                    fmt::format("The samples of {} in {} are not evenly spaced, so it has no course.",
                                quote(series.phase), printable(path.string())));
            }
        }
        return lone;
    }

    /// Folders are made and removed to prepare, unless nothing else was done.
    void keep(std::vector<std::optional<ForeignRun>>& runs, bool hasOthers)
    {
        const auto prepares = [&](std::size_t at) {
            return isAmong(phases_[at].name, "MKDIRS,RMDIRS,MKBUCKETS,RMBUCKETS");
        };
        for (std::size_t at = 0; at < runs.size(); ++at) {
            hasOthers = hasOthers || (runs[at] && !prepares(at));
        }
        std::set<std::string> left;
        for (std::size_t at = 0; at < runs.size(); ++at) {
            if (runs[at] && !(hasOthers && prepares(at))) {
                results_.runs.push_back(std::move(*runs[at]));
            } else {
                left.insert(printable(phases_[at].name, 20));
            }
        }
        if (!left.empty()) {
            results_.notes.push_back(
                fmt::format("Left out, as phases that only prepare or give no rate of storage: {}.",
                            listText(std::vector(left.begin(), left.end()))));
        }
    }

    std::span<const SourceFile> files_;
    std::vector<ElbenchoPhase> phases_;
    std::vector<ElbenchoSeries> series_;
    ForeignResults results_;
};

bool recognisesElbencho(const SourceFile& file)
{
    return looksLikeElbenchoText(file) || looksLikeElbenchoCsv(file) || looksLikeElbenchoJson(file) ||
           looksLikeElbenchoLive(file);
}

ForeignResults readElbencho(std::span<const SourceFile> files)
{
    return ElbenchoFiles(files).read();
}

} // namespace
} // namespace tools

Importer elbenchoImporter()
{
    return {"elbencho", tools::recognisesElbencho, tools::readElbencho};
}

} // namespace fg
