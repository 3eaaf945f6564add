#include "core/exchange/trace/trace_tally.h"

#include "core/measure/hash.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace fg {
namespace {

constexpr std::string_view takeAPart = "Replay a part of the job, or trace a shorter one.";

} // namespace

std::uint32_t TraceTally::addFile(std::string_view name)
{
    const auto [entry, isNew] = files_.try_emplace(hash64(name), static_cast<std::uint32_t>(files_.size()));
    if (isNew && files_.size() > mostTracedFiles) {
        stream_.refuse(stream_.lineNumber(),
                       fmt::format("a trace can have {} files, and this is one more. {}", mostTracedFiles, takeAPart));
    }
    return entry->second;
}

std::optional<std::uint32_t> TraceTally::findFile(std::string_view name) const
{
    const auto entry = files_.find(hash64(name));
    return entry == files_.end() ? std::nullopt : std::optional(entry->second);
}

ScriptStep TraceTally::transfer(StepAction action, std::string_view file, std::uint64_t offset, std::uint64_t length)
{
    if (length > UINT32_MAX) {
        stream_.refuse(stream_.lineNumber(),
                       fmt::format("the request has {}, and no single call moves 4 GiB or more. Correct the line.",
                                   format(Bytes{length})));
    }
    if (offset > furthestOffset - length) {
        stream_.refuse(stream_.lineNumber(), fmt::format("the request ends past {}, which is the limit. Correct the "
                                                         "line, or remove it.",
                                                         format(Bytes{furthestOffset})));
    }
    return {.action = action, .file = addFile(file), .offset = offset, .length = static_cast<std::uint32_t>(length)};
}

std::chrono::microseconds TraceTally::time(std::uint64_t microseconds) const
{
    if (microseconds > static_cast<std::uint64_t>(longestTrace.count())) {
        stream_.refuse(stream_.lineNumber(), fmt::format("a trace can last {}, and this line comes later. {}",
                                                         spell(Duration(longestTrace)), takeAPart));
    }
    return std::chrono::microseconds(microseconds);
}

void TraceTally::count(std::uint64_t rank, const ScriptStep& step, std::chrono::microseconds end)
{
    if (step.movesData()) {
        const bool reads = step.action == StepAction::Read;
        ++(reads ? facts_.reads : facts_.writes);
        (reads ? facts_.readBytes : facts_.writeBytes) += step.length;
        facts_.unaligned += (step.offset | step.length) % directStepUnit != 0 ? 1 : 0;
    }
    // Fingerprints rest on the digest, so none of this may change.
    static_assert(std::endian::native == std::endian::little);
    const std::array<std::uint64_t, 6> fields{rank,
                                              (std::uint64_t{step.file} << 8U) | static_cast<std::uint8_t>(step.action),
                                              step.offset,
                                              step.length,
                                              static_cast<std::uint64_t>(step.at.count()),
                                              static_cast<std::uint64_t>(end.count())};
    const auto bytes = std::bit_cast<std::array<char, sizeof fields>>(fields);
    undigested_.append(bytes.data(), bytes.size());
    if (undigested_.size() >= 64 * kib) {
        undigested_.replace(0, undigested_.size(), hashText(undigested_));
    }
}

void TraceTally::hold(std::size_t bytes)
{
    held_ += bytes;
    if (held_ > largestPackedTrace.count) {
        stream_.refuse(stream_.lineNumber(),
                       fmt::format("by here the trace has {} requests, which take the {} that one can have. {}",
                                   facts_.reads + facts_.writes, format(largestPackedTrace), takeAPart));
    }
}

TraceFacts TraceTally::facts(std::size_t ranks, std::chrono::microseconds span) const
{
    TraceFacts facts = facts_;
    facts.content = hashText(undigested_);
    facts.ranks = ranks;
    facts.files = files_.size();
    facts.microseconds = static_cast<std::uint64_t>(span.count());
    return facts;
}

} // namespace fg
