#pragma once

#include "core/exchange/source_stream.h"
#include "core/exchange/trace/trace_file.h"

#include <unordered_map>

namespace fg {

/// What the readers of both formats keep count of. Past a limit it refuses the stream, at the line where that stands.
class TraceTally {
public:
    explicit TraceTally(const SourceStream& stream) : stream_(stream) {}

    /// The file's number, which it gets now if it has none.
    std::uint32_t addFile(std::string_view name);
    [[nodiscard]] std::optional<std::uint32_t> findFile(std::string_view name) const;

    /// A read or a write, if it is within the limits.
    [[nodiscard]] ScriptStep transfer(StepAction action, std::string_view file, std::uint64_t offset,
                                      std::uint64_t length);
    [[nodiscard]] std::chrono::microseconds time(std::uint64_t microseconds) const;
    /// Takes it into the facts and the digest.
    void count(std::uint64_t rank, const ScriptStep& step, std::chrono::microseconds end);
    /// So much more memory is taken.
    void hold(std::size_t bytes);

    [[nodiscard]] bool movesData() const { return facts_.reads + facts_.writes > 0; }
    [[nodiscard]] TraceFacts facts(std::size_t ranks, std::chrono::microseconds span) const;

private:
    const SourceStream& stream_;
    /// By the hash of the name.
    std::unordered_map<std::uint64_t, std::uint32_t> files_;
    TraceFacts facts_;
    /// The digest so far, and the steps since.
    std::string undigested_;
    std::uint64_t held_ = 0;
};

} // namespace fg
