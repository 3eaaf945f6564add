#include "core/exchange/fio/json_job.h"
#include "core/exchange/fio/text_fields.h"
#include "core/exchange/json_documents.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

/// fio gives the largest int, or a sum of them, while it has no estimate.
constexpr double longestEstimate = 1e9;

/// One document, which is all that fio had measured when it printed it.
struct JsonSnapshot {
    FioOutput output;
    /// The call began no later than this.
    std::optional<double> latestStart;
    double secondsLeft = 0;
};

const JsonValue& entriesOf(const JsonValue& document)
{
    return document["client_stats"] ? document["client_stats"] : document["jobs"];
}

/// Scripts put results into arrays and objects of their own.
void findResults(const JsonValue& value, std::vector<const JsonValue*>& found)
{
    const std::span<const JsonValue> entries = entriesOf(value).items();
    if (value["fio version"] || (!entries.empty() && entries.front()["jobname"])) {
        found.push_back(&value);
        return;
    }
    for (const JsonValue& item : value.items()) {
        findResults(item, found);
    }
}

/// Whether no counter of `later` is lower.
bool follows(const FioJob& later, const FioJob& earlier)
{
    return std::ranges::all_of(earlier.directions, [&](const auto& entry) {
        const auto found = later.directions.find(entry.first);
        return found != later.directions.end() && found->second.bytes >= entry.second.bytes &&
               found->second.seconds >= entry.second.seconds && found->second.total.max >= entry.second.total.max;
    });
}

/// A client lists the snapshots of its servers in one document.
void dropEarlierEntries(FioOutput& output)
{
    std::map<std::string, std::vector<std::size_t>> alike;
    for (std::size_t at = 0; at < output.jobs.size(); ++at) {
        const FioJob& job = output.jobs[at];
        alike[fmt::format("{}\n{}\n{}", job.host, job.group, job.name)].push_back(at);
    }
    std::set<std::size_t> dropped;
    for (const auto& [key, places] : alike) {
        const FioJob& first = output.jobs[places.front()];
        const FioJob& last = output.jobs[places.back()];
        const std::uint64_t each =
            first.isOn("group_reporting") ? 1 : wholeNumberAt(first.option("numjobs").value_or("1")).value_or(1);
        if (first.hasAllOptions && each > 0 && places.size() > each && places.size() % each == 0 &&
            first.options == last.options && follows(output.jobs[places[places.size() - each]], first) &&
            last.seconds() > first.seconds() + 0.5) {
            dropped.insert(places.begin(), places.end() - static_cast<std::ptrdiff_t>(each));
            output.snapshots = places.size() / each;
            output.allClients.reset();
        }
    }
    std::vector<FioJob> kept;
    for (std::size_t at = 0; at < output.jobs.size(); ++at) {
        if (!dropped.contains(at)) {
            kept.push_back(std::move(output.jobs[at]));
        }
    }
    output.jobs = std::move(kept);
}

void forgetOptions(FioJob& job)
{
    job.hasAllOptions = false;
    job.depth.reset();
    job.options.clear();
}

/// A client files options by entry and looks them up by job. So after an entry of several jobs, it prints those of
/// another entry, or none.
void forgetMisplacedOptions(FioOutput& output)
{
    std::map<std::string, std::uint64_t> firstMerged;
    for (FioJob& job : output.jobs) {
        if (const auto merged = firstMerged.find(job.host); merged != firstMerged.end() && merged->second < job.group) {
            forgetOptions(job);
        } else if (job.isOn("group_reporting") &&
                   (job.option("numjobs").value_or("1") != "1" || job.threadSeconds > 1.6 * job.seconds())) {
            firstMerged.emplace(job.host, job.group);
        }
    }
}

/// fio prints all [global] sections as one, so it is not known which jobs had which value.
std::string optionGivenTwice(const JsonValue& globals)
{
    std::map<std::string_view, std::string_view> values;
    for (const JsonValue& entry : globals.items()) {
        if (values.emplace(entry.key, entry.text()).first->second != entry.text()) {
            return entry.key;
        }
    }
    return {};
}

void readJobs(FioOutput& output, const SourceFile& file, const JsonValue& document)
{
    const JsonValue& globals = document["global options"];
    // Each job gets a copy of them.
    if (globals.items().size() * entriesOf(document).items().size() > mostJsonValues) {
        file.refuse(globals.line, "there are more global options than fio has. Get the file as fio wrote it.");
    }
    std::set<std::string> hosts;
    std::set<std::string> names;
    for (const JsonValue& entry : entriesOf(document).items()) {
        FioJob job = fioJobOf(file, entry, globals);
        if (job.name != allClientsName) {
            hosts.insert(job.host);
            names.insert(job.name);
        }
        output.add(std::move(job));
    }
    output.hosts = hosts.size();
    if (document["client_stats"]) {
        dropEarlierEntries(output);
        forgetMisplacedOptions(output);
    }
    if (const std::string twice = optionGivenTwice(globals); !twice.empty() && (names.size() > 1 || hosts.size() > 1)) {
        output.doubts.push_back(fmt::format(
            "The global option {} has several values, and fio does not say which job had which.", quote(twice)));
        for (FioJob& job : output.jobs) {
            forgetOptions(job);
        }
    }
    output.settle();
}

JsonSnapshot snapshotOf(const SourceFile& file, const JsonValue& document, std::string_view before)
{
    JsonSnapshot snapshot;
    FioOutput& output = snapshot.output;
    const std::string_view version = document["fio version"].text();
    output.version = plainName(textAfter(version, "fio-").value_or(version));
    output.line = document.line;
    output.localTime = plainName(document["time"].text());
    for (const std::string_view line : split(before, '\n')) {
        output.hear(line);
    }
    readJobs(output, file, document);
    if (output.jobs.empty()) {
        file.refuse(document.line, fmt::format("fio ran no job. {}Run it again, and give that output.",
                                               output.failure.empty() ? "" : output.failure + " "));
    }

    const JsonValue& first = entriesOf(document).items().front();
    snapshot.secondsLeft = first["eta"].number().value_or(0);
    double lasted = first["elapsed"].number().value_or(0) - 1; // It is rounded up.
    output.form = "JSON";
    for (const FioJob& job : output.jobs) {
        lasted = std::max(lasted, job.seconds());
        for (const auto& [name, direction] : job.directions) {
            output.form = direction.completion.bins.count() + direction.total.bins.count() > 0 ? "json+" : output.form;
        }
    }
    const std::optional<double> exact = document["timestamp_ms"].number();
    if (const double printed = exact ? *exact / 1000 : document["timestamp"].number().value_or(0);
        printed > 1e8 && printed < 1e10) {
        output.printed = printed;
        snapshot.latestStart = printed + (exact ? 0 : 1) - lasted;
    }
    return snapshot;
}

/// Whether both are of one call, rather than of two whose output went to one file.
bool continues(const JsonSnapshot& later, const JsonSnapshot& earlier)
{
    const auto isSameJob = [](const FioJob& one, const FioJob& other) {
        return one.name == other.name && one.options == other.options;
    };
    if (!std::ranges::equal(later.output.jobs, earlier.output.jobs, isSameJob)) {
        return false;
    }
    const bool hasGrown = std::ranges::equal(later.output.jobs, earlier.output.jobs, follows);
    if (!later.latestStart || !earlier.output.printed) {
        return hasGrown;
    }
    // The counters start again after `ramp_time`.
    return *later.latestStart < *earlier.output.printed && later.output.printed >= earlier.output.printed &&
           (hasGrown || earlier.secondsLeft != 0);
}

} // namespace

bool looksLikeFioJson(std::string_view text)
{
    return has(text, "\"fio version\"") || (has(text, "\"jobname\"") && has(text, "\"groupid\""));
}

std::vector<FioOutput> readFioJson(const SourceFile& file)
{
    std::vector<JsonSnapshot> calls;
    for (const JsonDocument& document : readJsonDocuments(file)) {
        std::vector<const JsonValue*> results;
        findResults(document.root, results);
        for (const JsonValue* result : results) {
            JsonSnapshot snapshot = snapshotOf(file, *result, result == results.front() ? document.before : "");
            if (!calls.empty() && continues(snapshot, calls.back())) {
                const FioOutput& earlier = calls.back().output;
                snapshot.output.snapshots =
                    earlier.snapshots + (snapshot.output.outline() == earlier.outline() ? 0 : 1);
                snapshot.output.interruption = std::max(snapshot.output.interruption, earlier.interruption);
                snapshot.output.failure = std::max(snapshot.output.failure, earlier.failure);
                calls.pop_back();
            }
            calls.push_back(std::move(snapshot));
        }
    }
    if (calls.empty()) {
        const std::string_view text = file.text;
        const std::size_t at = std::min(text.find("\"fio version\""), text.find("\"jobname\""));
        file.refuse(file.lineOf(text.substr(std::min(at, text.size()))),
                    "this is a part of fio's JSON without its beginning. Give all of it, from the first \"{\".");
    }
    std::vector<FioOutput> outputs;
    for (JsonSnapshot& call : calls) {
        if (call.secondsLeft > 1 && call.secondsLeft < longestEstimate && call.output.interruption.empty()) {
            call.output.interruption = fmt::format("This is a snapshot from while fio ran, with {} to go.",
                                                   format(call.secondsLeft * 1e9, Unit::Nanoseconds));
        }
        outputs.push_back(std::move(call.output));
    }
    return outputs;
}

} // namespace fg
