#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

// Made-up traces in the form that PyTorch's profiler writes. Times are in microseconds.
namespace fg::test {

inline std::string profilerEvent(std::string_view category, std::string_view name, std::int64_t start,
                                 std::int64_t length, int process = 4711, int thread = 4711)
{
    return fmt::format(R"(  {{"ph": "X", "cat": "{}", "name": "{}", "pid": {}, "tid": {}, "ts": {}, "dur": {},)"
                       R"( "args": {{"External id": 1, "Input Dims": [[8, 3], []]}}}},)"
                       "\n",
                       category, name, process, thread, start, length);
}

inline std::string stepEvent(std::int64_t start, std::int64_t length)
{
    return profilerEvent("user_annotation", "ProfilerStep#7", start, length);
}

inline std::string waitEvent(std::int64_t start, std::int64_t length, int thread = 4711)
{
    return profilerEvent("user_annotation", "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", start,
                         length, 4711, thread);
}

inline std::string kernelEvent(std::int64_t start, std::int64_t length, int gpu = 0, int stream = 7)
{
    return profilerEvent("kernel", "void gemm<float, 128>(float const*)", start, length, gpu, stream);
}

/// `head` holds further keys, each with its comma. The events start on line 3.
inline std::string profilerJson(const std::string& events, const std::string& head = "", std::int64_t baseSeconds = 0)
{
    return fmt::format("{{\"schemaVersion\": 1, {}\n\"traceEvents\": [\n{}"
                       "  {{\"name\": \"Record Window End\", \"ph\": \"i\", \"pid\": \"\", \"ts\": 1}}\n"
                       "], \"baseTimeNanoseconds\": {}}}\n",
                       head, events, baseSeconds * 1'000'000'000);
}

/// Steps of a second. Each waits 400 ms for data, while the GPU works on for `overlapMs`, and then keeps the GPU busy.
inline std::string trainingTrace(int rank, int steps, std::int64_t baseSeconds, std::int64_t overlapMs = 150,
                                 const std::string& host = "gpu01")
{
    std::string events;
    for (std::int64_t start = 0; start < steps * std::int64_t{1'000'000}; start += 1'000'000) {
        events += stepEvent(start, 1'000'000) + waitEvent(start, 400'000) + kernelEvent(start, overlapMs * 1000) +
                  kernelEvent(start + 400'000, 550'000);
    }
    return profilerJson(
        events, fmt::format(R"("distributedInfo": {{"rank": {}, "world_size": 2}}, "host_name": "{}",)", rank, host),
        baseSeconds);
}

} // namespace fg::test
