#include "core/record/measured_stall.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace fg {
namespace {

/// A fact is read up to 2,000 characters.
constexpr std::size_t slicesInAFact = 16;
constexpr Duration longestSlice = 24h * 366;

std::string sliceFact(std::size_t first)
{
    return fmt::format("profiler.slices.{:03}", first);
}

std::string textOf(const std::optional<Duration>& time)
{
    return time ? std::to_string(time->count()) : "-";
}

std::optional<std::int64_t> wholeNumber(std::string_view text)
{
    std::int64_t number = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
    return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Calls `visit` with the name and the field of each fact but the slices, so that writing and reading agree.
template <class Trace, class Visit>
void eachField(Trace& trace, Visit visit)
{
    visit("file", trace.file);
    visit("file_bytes", trace.fileSize.count);
    visit("sha256", trace.sha256);
    visit("rank", trace.rank);
    visit("world_size", trace.worldSize);
    visit("gpu_model", trace.gpuModel);
    visit("events", trace.events);
    visit("gpus", trace.gpus);
    for (const auto& [name, lengths] : {std::pair{"step", &trace.steps}, {"wait", &trace.waits}}) {
        visit(fmt::format("{}.count", name), lengths->count);
        visit(fmt::format("{}.total_ns", name), lengths->total);
        visit(fmt::format("{}.median_ns", name), lengths->median);
        visit(fmt::format("{}.longest_ns", name), lengths->longest);
    }
    visit("wait.aside", trace.waitsAside);
    visit("collectives", trace.hasCollectives);
    visit("untimed", trace.untimed);
    visit("start_ns", trace.start);
    visit("laid_at_ns", trace.laidAt);
}

template <class Value>
std::string spelt(const Value& value)
{
    if constexpr (std::is_same_v<Value, std::string>) {
        return value;
    } else if constexpr (requires { *value; }) {
        return value ? spelt(*value) : "";
    } else if constexpr (std::is_same_v<Value, Duration>) {
        return std::to_string(value.count());
    } else {
        return std::to_string(value);
    }
}

template <class Value>
void take(const std::string& text, Value& value)
{
    if constexpr (std::is_same_v<Value, std::string>) {
        value = text;
    } else if constexpr (requires { *value; }) {
        if (wholeNumber(text)) {
            take(text, value.emplace());
        }
    } else {
        value = static_cast<Value>(wholeNumber(text).value_or(0));
    }
}

std::optional<StallSlice> sliceFrom(std::string_view text)
{
    std::vector<std::optional<Duration>> times;
    for (const std::string_view word : split(text, ' ')) {
        const std::optional<std::int64_t> number = wholeNumber(word);
        if (number ? *number < 0 || *number > longestSlice.count() : word != "-") {
            return std::nullopt;
        }
        times.push_back(number ? std::optional(Duration(*number)) : std::nullopt);
    }
    if (times.size() != 6 || !times[0] || !times[1] || !times[2]) {
        return std::nullopt;
    }
    return StallSlice{*times[0], *times[1], {*times[2], times[3], times[4], times[5]}};
}

std::optional<RankTrace> traceOf(const RunNode& node)
{
    RankTrace trace{.host = node.fact(fact::hostname)};
    eachField(trace, [&](const std::string& name, auto& value) { take(node.fact("profiler." + name), value); });
    for (std::size_t first = 0; first < mostStallSlices && node.facts.contains(sliceFact(first));
         first += slicesInAFact) {
        const std::string texts = node.fact(sliceFact(first));
        for (const std::string_view text : split(texts, ',')) {
            const std::optional<StallSlice> slice = sliceFrom(text);
            if (!slice) {
                return std::nullopt;
            }
            trace.slices.push_back(*slice);
        }
    }
    return trace.slices.empty() ? std::nullopt : std::optional(trace);
}

} // namespace

StallTimes& StallTimes::operator+=(const StallTimes& more)
{
    covered += more.covered;
    for (const auto part : {&StallTimes::wait, &StallTimes::idle, &StallTimes::stall}) {
        if (more.*part) {
            this->*part = (this->*part).value_or(0ns) + *(more.*part);
        }
    }
    return *this;
}

StallTimes RankTrace::times() const
{
    StallTimes all;
    for (const StallSlice& slice : slices) {
        all += slice.times;
    }
    return all;
}

bool RankTrace::hasWallClock() const
{
    // PyTorch is younger, and no machine has been up for as long.
    return start > std::chrono::years(2015 - 1970);
}

std::string RankTrace::identity() const
{
    RankTrace content = *this;
    content.file = content.sha256 = "";
    content.fileSize = {};
    content.laidAt.reset();
    std::string text;
    for (const auto& [key, value] : factsOf(content)) {
        text += fmt::format("{}={}\n", key, value);
    }
    return hashText(text);
}

std::string RankTrace::name(std::size_t place) const
{
    return rank ? fmt::format("rank {}", *rank) : fmt::format("trace {}", place + 1);
}

Facts factsOf(const RankTrace& trace)
{
    Facts facts{{fact::hostname, trace.host}};
    eachField(trace, [&](const std::string& name, const auto& value) { facts["profiler." + name] = spelt(value); });
    for (std::size_t place = 0; place < trace.slices.size(); ++place) {
        const auto& [from, to, times] = trace.slices[place];
        std::string& text = facts[sliceFact(place - (place % slicesInAFact))];
        text += fmt::format("{}{} {} {} {} {} {}", text.empty() ? "" : ",", from.count(), to.count(),
                            times.covered.count(), textOf(times.wait), textOf(times.idle), textOf(times.stall));
    }
    std::erase_if(facts, [](const auto& entry) { return entry.second.empty(); });
    return facts;
}

std::vector<RankTrace> rankTracesOf(const Run& run)
{
    std::vector<RankTrace> traces;
    for (const RunNode& node : run.nodes) {
        std::optional<RankTrace> trace = traceOf(node);
        if (!trace) {
            throw BadInput(fmt::format("cannot read run {}: what it keeps of a profiler trace is damaged. Get another "
                                       "copy of the evaluation.",
                                       run.id));
        }
        traces.push_back(std::move(*trace));
    }
    return traces;
}

StallShares sharesOf(const StallTimes& times)
{
    const auto share = [&](const std::optional<Duration>& part) {
        return part && times.covered > 0ns ? std::optional(100 * toSeconds(*part) / toSeconds(times.covered))
                                           : std::nullopt;
    };
    return {share(times.wait), share(times.idle), share(times.stall)};
}

StallShares sharesOf(std::span<const RankTrace> traces)
{
    const auto share = [&](std::optional<Duration> StallTimes::* part) {
        double some = 0;
        double all = 0;
        for (const RankTrace& trace : traces) {
            if (const StallTimes times = trace.times(); times.*part) {
                const auto weight = static_cast<double>(std::max<std::size_t>(trace.gpus, 1));
                some += weight * toSeconds(*(times.*part));
                all += weight * toSeconds(times.covered);
            }
        }
        return all > 0 ? std::optional(100 * some / all) : std::nullopt;
    };
    return {share(&StallTimes::wait), share(&StallTimes::idle), share(&StallTimes::stall)};
}

std::optional<std::size_t> gpusIn(std::span<const RankTrace> traces)
{
    // Without a rank, traces are of different GPUs only if they were taken at the same time.
    std::map<std::int64_t, std::size_t> ofRank;
    std::size_t ofNoRank = 0;
    for (const RankTrace& trace : traces) {
        if (trace.rank) {
            ofRank[*trace.rank] = std::max(ofRank[*trace.rank], trace.gpus);
            continue;
        }
        std::size_t together = 0;
        for (const RankTrace& other : traces) {
            const bool runs = !other.rank && other.start <= trace.start && trace.start - other.start < other.length();
            together += runs ? other.gpus : 0;
        }
        ofNoRank = std::max(ofNoRank, together);
    }
    std::size_t count = ofNoRank;
    for (const auto& [rank, gpus] : ofRank) {
        count += gpus;
    }
    return count > 0 ? std::optional(count) : std::nullopt;
}

} // namespace fg
