#include "core/settings/notations.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>

namespace fg {
namespace {

constexpr std::string_view mixExample = "\"4KiB:70, 64KiB:30\"";
constexpr std::size_t mostSizes = 16;
constexpr Bytes largestBlock{256 * mib};
constexpr std::int64_t mostCpus = 8192;

SizeShare parseShare(std::string_view text)
{
    const std::vector<std::string_view> halves = split(text, ':');
    if (halves.size() != 2 || text.find('/') != std::string_view::npos) {
        throw BadInput(
            fmt::format("{} is not a size and its percentage. Write a mix like {}.", quote(trim(text)), mixExample));
    }
    const SizeShare share{parseBytes(halves[0]),
                          static_cast<std::uint64_t>(parseCount(replaceAll(halves[1], "%", "")))};
    if (share.size.count == 0 || share.size > largestBlock || share.percent == 0 || share.percent > 100) {
        throw BadInput(fmt::format("{} is out of range. Use sizes up to {} and percentages from 1 to 100, like {}.",
                                   quote(trim(text)), spell(largestBlock), mixExample));
    }
    return share;
}

std::vector<SizeShare> parseMix(std::string_view text)
{
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() > mostSizes) {
        throw BadInput(fmt::format("a mix can have {} sizes, and this has {}. Merge some.", mostSizes, parts.size()));
    }
    std::vector<SizeShare> mix;
    std::uint64_t total = 0;
    for (const std::string_view part : parts) {
        total += mix.emplace_back(parseShare(part)).percent;
    }
    std::ranges::sort(mix, {}, &SizeShare::size);
    if (const auto twice = std::ranges::adjacent_find(mix, {}, &SizeShare::size); twice != mix.end()) {
        throw BadInput(fmt::format("{} is in the mix twice. Name each size once.", spell(twice->size)));
    }
    if (mix.size() == 1) {
        throw BadInput(
            fmt::format("{} has one size. Write that size alone, or a mix like {}.", quote(text), mixExample));
    }
    if (total != 100) {
        throw BadInput(fmt::format("the percentages in {} add up to {}. Make them 100.", quote(text), total));
    }
    return mix;
}

std::optional<std::string> canonicalMix(std::string_view text)
{
    // A comma after a unit cannot be one in a number.
    const std::size_t comma = text.find(',');
    const bool isList = comma != std::string_view::npos && text.find_first_not_of("0123456789. ") < comma;
    if (text.find_first_of(":%") == std::string_view::npos && !isList) {
        return std::nullopt;
    }
    std::vector<std::string> parts;
    for (const SizeShare& share : parseMix(text)) {
        parts.push_back(fmt::format("{}:{}", spell(share.size), share.percent));
    }
    return join(parts, ", ");
}

std::optional<std::string> canonicalByteRate(std::string_view text)
{
    // Without a B, "20k/s" would more likely be operations.
    if (text.find_first_of("bB") == std::string_view::npos) {
        return std::nullopt;
    }
    const Bytes rate = parseByteRate(text);
    if (rate < Bytes{512} || rate > Bytes{100 * tib}) {
        throw BadInput(fmt::format("{} is out of range. Use 512B/s to 100TiB/s.", quote(text)));
    }
    return spellByteRate(rate);
}

std::optional<std::string> canonicalCpuList(std::string_view text)
{
    if (text.empty() || text.front() < '0' || text.front() > '9') {
        return std::nullopt;
    }
    return spellCpuList(parseCpuList(text));
}

} // namespace

Notation sizeMix()
{
    return {"a mix like \"4KiB:70, 64KiB:30\"", canonicalMix};
}

Notation byteRate()
{
    return {"bytes like \"500MB/s\"", canonicalByteRate};
}

Notation cpuList()
{
    return {"CPUs like \"0-7,16\"", canonicalCpuList};
}

std::vector<SizeShare> blockSizes(const WorkloadSettings& block)
{
    const std::string& mix = block.notation("block_size");
    return mix.empty() ? std::vector{SizeShare{block.size("block_size")}} : parseMix(mix);
}

double meanBlockSize(const WorkloadSettings& block)
{
    std::uint64_t weighted = 0;
    for (const SizeShare& share : blockSizes(block)) {
        weighted += share.size.count * share.percent;
    }
    return static_cast<double>(weighted) / 100;
}

double operationsPerSecond(const WorkloadSettings& block)
{
    const std::string& bytes = block.notation("rate");
    return bytes.empty() ? static_cast<double>(block.count("rate"))
                         : static_cast<double>(parseByteRate(bytes).count) / meanBlockSize(block);
}

std::vector<unsigned> parseCpuList(std::string_view text)
{
    std::bitset<mostCpus> named;
    for (const std::string_view part : split(trim(text), ',')) {
        const std::vector<std::string_view> ends = split(part, '-');
        const auto isNumber = [](std::string_view end) {
            return !trim(end).empty() && trim(end).find_first_not_of("0123456789") == std::string_view::npos;
        };
        const bool wellFormed = ends.size() <= 2 && !ends.empty() && std::ranges::all_of(ends, isNumber);
        const std::int64_t first = wellFormed ? parseCount(ends.front()) : 0;
        const std::int64_t last = wellFormed ? parseCount(ends.back()) : -1;
        if (first > last || last >= mostCpus) {
            throw BadInput(fmt::format("{} is not a CPU or a rising range of CPUs below {}. Write a list like "
                                       "\"0-7,16\".",
                                       quote(trim(part)), mostCpus));
        }
        named |= ~std::bitset<mostCpus>() >> static_cast<std::size_t>(mostCpus - 1 - (last - first))
                                                 << static_cast<std::size_t>(first);
    }
    std::vector<unsigned> cpus;
    for (unsigned cpu = 0; cpu < mostCpus; ++cpu) {
        if (named[cpu]) {
            cpus.push_back(cpu);
        }
    }
    return cpus;
}

std::string spellCpuList(std::span<const unsigned> cpus)
{
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
        while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) {
            ++last;
        }
        ranges.push_back(first == last ? std::to_string(cpus[first]) : fmt::format("{}-{}", cpus[first], cpus[last]));
    }
    return join(ranges, ",");
}

} // namespace fg
