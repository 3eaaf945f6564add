#include "core/exchange/fio/job_file.h"
#include "core/exchange/fio/job_options.h"
#include "core/measure/lists.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace fg {
namespace {

// A plan's limits, which lie in a layer above this one.
constexpr std::size_t mostMembers = 8;
constexpr std::size_t mostTables = 256;

/// No value that is carried over is longer.
constexpr std::size_t longestValue = 256;

/// A job with its variables filled in.
struct ReadyJob {
    std::string name;
    std::vector<FioOption> options;
    /// How each option that has a variable was written. Only that is ever printed: the environment may hold secrets.
    std::map<std::string, std::string> written;
    std::set<std::string> unset;
};

std::string withVariables(std::string_view text, const JobVariables& variables, std::set<std::string>& unset)
{
    const auto valueOf = [&](const std::string& name, std::string_view otherwise) {
        const std::optional<std::string> value = variables ? variables(name) : std::nullopt;
        if (!value) {
            unset.insert(printable(name, 60));
        }
        return value ? value->substr(0, longestValue) : std::string(otherwise);
    };
    std::string result;
    while (true) {
        const std::size_t start = text.find("${");
        const std::size_t end = text.find('}', start);
        if (end == std::string_view::npos || result.size() > longestValue) {
            break;
        }
        result += text.substr(0, start);
        result += valueOf(std::string(text.substr(start + 2, end - start - 2)), text.substr(start, end - start + 1));
        text.remove_prefix(end + 1);
    }
    const std::string before = result.append(text);
    // fio takes the last two from the machine that it runs on, which need not be this one.
    result = replaceAll(result, "$pagesize", "4096");
    for (const std::string keyword : {"$mb_memory", "$ncpus"}) {
        if (result.find(keyword) != std::string::npos) {
            result = replaceAll(result, keyword, valueOf(keyword.substr(1), keyword));
        }
    }
    // A keyword turns the value into arithmetic.
    return result != before && result.find_first_of("+-*/") != std::string::npos ? "(" + result + ")" : result;
}

ReadyJob readied(const FioSection& job, const JobVariables& variables)
{
    ReadyJob ready{.name = job.name};
    for (const FioOption& option : job.options) {
        ready.options.push_back(option);
        if (option.value.find('$') != std::string::npos) {
            std::set<std::string> needless;
            // Trimmed as it will be when it is listed, or it would not be found in `written`.
            ready.options.back().value =
                trim(withVariables(option.value, variables, leavesLoadAlone(option.name) ? needless : ready.unset));
            ready.written[spellFioOption(ready.options.back())] = spellFioOption(option);
        }
    }
    return ready;
}

class JobConverter {
public:
    explicit JobConverter(std::vector<std::string> notes) : result_{.from = "a fio job file", .notes = std::move(notes)}
    {
    }

    /// Jobs that run at the same time.
    void addBatch(std::vector<ReadyJob> jobs)
    {
        if (jobs.size() > mostMembers) {
            jobs = merged(jobs);
        }
        const std::size_t first = result_.workloads.size();
        for (const ReadyJob& job : jobs) {
            add(job);
        }
        addMix(std::span(result_.workloads).subspan(first));
    }

    Conversion take() { return std::move(result_); }

private:
    /// Jobs that differ only in their names and places become copies of one.
    std::vector<ReadyJob> merged(std::span<const ReadyJob> jobs)
    {
        std::vector<std::vector<FioOption>> loads;
        std::vector<std::vector<const ReadyJob*>> kinds;
        for (const ReadyJob& job : jobs) {
            std::vector<FioOption> load = job.options;
            std::erase_if(load, [](const FioOption& option) {
                return leavesLoadAlone(option.name) || fioOptionName(option.name) == "stonewall";
            });
            const auto index = static_cast<std::size_t>(std::ranges::find(loads, load) - loads.begin());
            if (index == loads.size()) {
                loads.push_back(std::move(load));
                kinds.emplace_back();
            }
            kinds[index].push_back(&job);
        }
        std::vector<ReadyJob> result;
        for (const std::vector<const ReadyJob*>& alike : kinds) {
            ReadyJob& job = result.emplace_back(*alike.front());
            if (alike.size() == 1) {
                continue;
            }
            JobOptions options(job.options);
            const std::uint64_t copies = std::min<std::uint64_t>(options.number("numjobs", 1).value_or(1), mib);
            job.options.push_back({"numjobs", std::to_string(copies * alike.size())});
            if (options.peek("filename") != JobOptions(alike.back()->options).peek("filename")) {
                job.options.push_back({"filename", ""});
            }
            result_.notes.push_back(fmt::format("{} stands for {} jobs that differ only in their names and places.",
                                                quote(job.name), alike.size()));
        }
        return result;
    }

    /// No other workload's, whatever the letter case, and short enough for a member of a mix.
    std::string freeName(std::string_view wanted)
    {
        std::string base(trim(printable(replaceAll(wanted, ": ", " "), 45)));
        base = base.empty() ? "job" : base;
        std::string name = base;
        for (int count = 2; !names_.insert(lowerCase(name)).second; ++count) {
            name = fmt::format("{} {}", base, count);
        }
        return name;
    }

    void add(const ReadyJob& job)
    {
        FioJobSettings read = blockSettingsOf(job.options);
        if (!read.obstacle.empty()) {
            result_.notes.push_back(fmt::format("The job {} is left out: {}.", quote(job.name), read.obstacle));
            return;
        }
        // The mix is converted too.
        std::erase_if(read.leftOut, [](const LeftOption& left) { return left.option == "in-a-mix"; });
        for (LeftOption& left : read.leftOut) {
            if (const auto written = job.written.find(left.option); written != job.written.end()) {
                left.option = written->second;
            }
        }
        if (!job.unset.empty()) {
            read.notes.push_back(fmt::format("These variables have no value: {}. Give each with --set NAME=VALUE.",
                                             join(std::vector(job.unset.begin(), job.unset.end()), ", ")));
        }
        std::erase_if(read.unknown, [&](const std::string& key) { return read.settings.contains(key); });
        if (!read.unknown.empty()) {
            read.notes.push_back(fmt::format("The job does not settle {}, so feedgauge's defaults hold. Check them.",
                                             listText(read.unknown, "or")));
        }
        result_.workloads.push_back({.name = freeName(job.name),
                                     .kind = "block",
                                     .settings = std::move(read.settings),
                                     .leftOut = std::move(read.leftOut),
                                     .notes = std::move(read.notes)});
    }

    void addMix(std::span<const ConvertedWorkload> members)
    {
        if (members.size() < 2) {
            return;
        }
        ConvertedWorkload mix;
        std::set<std::pair<Duration, Duration>> times;
        std::set<bool> touchStorage;
        for (const ConvertedWorkload& member : members) {
            const WorkloadSettings settings(member.kind, member.settings);
            mix.mix.push_back(member.name);
            times.emplace(settings.time("warmup"), settings.time("duration"));
            touchStorage.insert(settings.choice("engine") != "null");
        }
        if (members.size() > mostMembers || touchStorage.size() > 1) {
            result_.notes.push_back(fmt::format("fio runs the {} jobs from {} on together. Here they run only alone: a "
                                                "mix has at most {}, and the null engine in all or none.",
                                                members.size(), quote(members.front().name), mostMembers));
            return;
        }
        mix.name = freeName("together");
        mix.notes.emplace_back(
            "No stonewall parts these jobs, so fio runs them at the same time. A plan also runs each "
            "alone, and gives each a dataset of its own.");
        if (times.size() > 1) {
            mix.notes.emplace_back("In the mix, all take the longest warmup and duration among them.");
        }
        result_.workloads.push_back(std::move(mix));
    }

    Conversion result_;
    std::set<std::string> names_;
};

} // namespace

Conversion convertFioJobs(const SourceFile& source, const JobVariables& variables)
{
    FioJobFile file = readFioJobFile(source);
    JobConverter converter(std::move(file.notes));
    std::vector<ReadyJob> batch;
    for (const FioSection& job : file.jobs) {
        ReadyJob ready = readied(job, variables);
        if (JobOptions options(ready.options); options.isOn("stonewall") || options.has("wait_for")) {
            converter.addBatch(std::exchange(batch, {}));
        }
        batch.push_back(std::move(ready));
    }
    converter.addBatch(std::move(batch));
    Conversion conversion = converter.take();
    if (conversion.workloads.empty()) {
        source.refuse(0, fmt::format("none of its jobs is a load that a workload can make. {}",
                                     printable(join(conversion.notes, " "))));
    }
    if (conversion.workloads.size() > mostTables) {
        source.refuse(0, fmt::format("it makes {} workloads, and a plan holds {}. Convert a part of it.",
                                     conversion.workloads.size(), mostTables));
    }
    return conversion;
}

} // namespace fg
