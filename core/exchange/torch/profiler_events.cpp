#include "core/exchange/torch/profiler_events.h"

#include "core/exchange/torch/json_cursor.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

namespace fg {
namespace {

using namespace std::string_view_literals;

/// A pasted prompt, or warnings.
constexpr std::size_t mostProse = 64 * kib;
/// The year 2100, in microseconds. Two such times add up without overflow.
constexpr std::int64_t latestTime = 4'102'444'800'000'000;
constexpr Duration longestEvent = 24h * 30;

/// With their spellings before PyTorch 1.12. `gpu_user_annotation` and `cuda_sync` lie on a GPU's track, but are no
/// work.
constexpr std::array workCategories{"kernel"sv, "gpu_memcpy"sv, "gpu_memset"sv,     "Kernel"sv,
                                    "Memcpy"sv, "Memset"sv,     "mtia_ccp_events"sv};
/// These repeat names, or are the profiler's own.
constexpr std::array otherCategories{"gpu_user_annotation"sv, "cuda_sync"sv, "Trace"sv, "overhead"sv,
                                     "python_function"sv};

bool isAmong(std::string_view word, std::span<const std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
}

std::optional<std::int64_t> countFrom(std::string_view text)
{
    text.remove_suffix(text.ends_with(".0") ? 2 : 0);
    std::int64_t number = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
    return problem == std::errc() && end == text.end() && number >= 0 ? std::optional(number) : std::nullopt;
}

/// The whole part is read apart, since a double has no room for nanoseconds since 1970.
std::optional<Duration> microsecondsFrom(std::string_view text)
{
    const bool hasExponent = std::ranges::any_of(text, [](char letter) { return letter == 'e' || letter == 'E'; });
    const std::size_t point = hasExponent ? 0 : std::min(text.find('.'), text.size());
    const std::optional<std::int64_t> whole = hasExponent ? 0 : countFrom(text.substr(0, point));
    double rest = 0;
    if (point < text.size() && std::from_chars(text.begin() + point, text.end(), rest).ptr != text.end()) {
        return std::nullopt;
    }
    if (!whole || *whole > latestTime || rest < 0 || rest > latestTime) {
        return std::nullopt;
    }
    return std::chrono::microseconds(*whole) + Duration(std::llround(rest * 1000));
}

class EventReader {
public:
    explicit EventReader(SourceStream& stream) : json_(stream) {}

    ProfilerEvents read()
    {
        const char bracket = json_.enterDocument(mostProse);
        if (bracket == '\0') {
            json_.refuse("this is no trace: it holds no JSON. Name a file that PyTorch's profiler has exported.");
        }
        bracket == '[' ? readEvents() : readHead();
        // Reading to the end also has gzip check its sum.
        if (json_.enterDocument(SIZE_MAX) != '\0') {
            json_.refuse("more JSON follows the trace's end. Keep each rank's trace in a file of its own.");
        }
        events_.head.waitsAside = !stepThreads_.empty() && !std::ranges::includes(stepThreads_, waitThreads_);
        return std::move(events_);
    }

private:
    void readHead()
    {
        while (json_.nextKey(key_)) {
            if (key_ == "traceEvents" && json_.peek() == '[') {
                json_.enter();
                readEvents();
            } else if (key_ == "distributedInfo" && json_.peek() == '{') {
                readRank();
            } else if (key_ == "deviceProperties" && json_.peek() == '[') {
                readDevices();
            } else if (key_ == "baseTimeNanoseconds") {
                const std::optional<std::int64_t> base = countFrom(text());
                if (!base || *base / 1000 > latestTime) {
                    json_.refuse("baseTimeNanoseconds is no time in whole nanoseconds. Name the trace as the profiler "
                                 "wrote it.");
                }
                events_.base = Duration(*base);
            } else if (key_ == "host_name") {
                events_.head.host = printable(text());
            } else {
                json_.skipValue();
            }
        }
    }

    void readRank()
    {
        for (json_.enter(); json_.nextKey(key_);) {
            const std::optional<std::int64_t> number = countFrom(text());
            if (key_ == "rank") {
                events_.head.rank = number;
            } else if (key_ == "world_size") {
                events_.head.worldSize = number;
            }
        }
    }

    void readDevices()
    {
        for (json_.enter(); json_.nextItem();) {
            std::string name;
            readMember("name", name);
            if (events_.head.gpuModel.empty()) {
                events_.head.gpuModel = printable(name);
            }
        }
    }

    /// Of the object that comes next.
    void readMember(std::string_view key, std::string& value)
    {
        if (json_.peek() != '{') {
            json_.skipValue();
            return;
        }
        for (json_.enter(); json_.nextKey(key_);) {
            key_ == key ? json_.readText(value) : json_.skipValue();
        }
    }

    void readEvents()
    {
        while (json_.nextItem()) {
            if (json_.peek() != '{') {
                json_.skipValue();
                continue;
            }
            for (const auto& [key, value] : fields_) {
                value->clear();
            }
            device_.clear();
            for (json_.enter(); json_.nextKey(key_);) {
                const auto* field = std::ranges::find(fields_, std::string_view(key_), &Field::first);
                field != fields_.end() ? json_.readText(*field->second) : readMember("device", device_);
            }
            ++events_.head.events;
            if (phase_ == "X"sv && !isAmong(category_, otherCategories)) {
                takeEvent();
            }
        }
    }

    void takeEvent()
    {
        const std::optional<Duration> start = microsecondsFrom(start_);
        const std::optional<Duration> length = microsecondsFrom(length_);
        if (!start || !length || *length > longestEvent) {
            ++events_.head.untimed;
            return;
        }
        const TimeSpan span{*start, *start + *length};
        if (isAmong(category_, workCategories)) {
            takeWork(span);
            return;
        }
        // The profiler before Kineto repeats each event there, with times that it has estimated.
        if (process_ == "CUDA functions"sv) {
            return;
        }
        const TimeSpan known = events_.hostTime.value_or(span);
        events_.hostTime = {std::min(known.from, span.from), std::max(known.to, span.to)};
        if (name_.starts_with("ProfilerStep#")) {
            takeOnHost(span, events_.steps, stepThreads_);
        } else if (name_.starts_with("enumerate(DataLoader)#")) {
            takeOnHost(span, events_.waits, waitThreads_);
        }
    }

    void takeOnHost(TimeSpan span, TimeSpans& spans, std::set<std::string>& threads)
    {
        spans.push_back(span);
        requireAtMost(events_.steps.size() + events_.waits.size(), mostStepsAndWaits, "steps and waits");
        if (threads.size() < 1000) {
            threads.insert(thread_);
        }
    }

    void takeWork(TimeSpan span)
    {
        TimeSpans& spans = events_.work[device_.empty() ? process_ : device_];
        requireAtMost(events_.work.size(), mostGpusInATrace, "GPUs");
        if (!spans.empty() && span.from >= spans.back().from && span.from <= spans.back().to) {
            spans.back().to = std::max(spans.back().to, span.to);
        } else {
            spans.push_back(span);
            requireAtMost(++gpuEvents_, mostGpuEvents, "events on GPUs");
        }
        events_.head.hasCollectives = events_.head.hasCollectives || name_.find("nccl") != std::string::npos ||
                                      name_.find("rccl") != std::string::npos;
    }

    void requireAtMost(std::size_t count, std::size_t most, std::string_view what) const
    {
        if (count > most) {
            json_.refuse(fmt::format("the trace has more than {} {}, the most that is read. Record fewer steps, with "
                                     "one trace for each rank.",
                                     most, what));
        }
    }

    const std::string& text()
    {
        json_.readText(text_);
        return text_;
    }

    using Field = std::pair<std::string_view, std::string*>;

    JsonCursor json_;
    ProfilerEvents events_;
    std::size_t gpuEvents_ = 0;
    std::set<std::string> stepThreads_;
    std::set<std::string> waitThreads_;
    // Of the event being read. They are kept, so that no event allocates.
    std::string key_, text_, phase_, category_, name_, process_, thread_, start_, length_, device_;
    const std::array<Field, 7> fields_{{{"ph", &phase_},
                                        {"cat", &category_},
                                        {"name", &name_},
                                        {"pid", &process_},
                                        {"tid", &thread_},
                                        {"ts", &start_},
                                        {"dur", &length_}}};
};

} // namespace

ProfilerEvents readProfilerEvents(SourceStream& stream)
{
    return EventReader(stream).read();
}

bool startsLikeATrace(SourceStream& stream)
{
    // What the profiler writes before its events. A trace that is cut off there is still known.
    constexpr std::array marks{"traceEvents"sv, "deviceProperties"sv, "distributedInfo"sv, "baseTimeNanoseconds"sv};
    JsonCursor json(stream);
    const char bracket = json.enterDocument(mostProse);
    if (bracket == '\0') {
        return false;
    }
    const bool isBareList = bracket == '[';
    if (isBareList) {
        json.enter();
    }
    std::string key;
    for (int keys = 0; keys < 100 && json.nextKey(key); ++keys, json.skipValue()) {
        if (isBareList ? key == "ph" : isAmong(key, marks)) {
            return true;
        }
    }
    return false;
}

} // namespace fg
