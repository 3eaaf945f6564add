#include "core/exchange/fio/job_reading.h"
#include "core/exchange/fio/job_values.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

// The sizes of a job's blocks and files.
namespace fg {
namespace {

constexpr std::uint64_t mostSizes = 16;

/// Percentages, by size. Empty for what cannot be read.
using Shares = std::map<std::uint64_t, std::uint64_t>;

/// The first sizes take what does not divide.
void shareOut(Shares& shares, std::span<const std::uint64_t> sizes, std::uint64_t percent)
{
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        shares[sizes[index]] += (percent / sizes.size()) + (index < percent % sizes.size() ? 1 : 0);
    }
}

/// "4k/50:16k/:64k/": sizes without a percentage share what is left.
Shares splitShares(std::string_view text, std::uint64_t kilo)
{
    Shares shares;
    std::vector<std::uint64_t> open;
    std::uint64_t total = 0;
    for (const std::string_view part : split(text, ':')) {
        const std::size_t slash = std::min(part.find('/'), part.size());
        const std::string_view given = part.substr(std::min(slash + 1, part.size()));
        const std::optional<std::uint64_t> size = fioNumber(part.substr(0, slash), kilo);
        const std::uint64_t percent = given.empty() ? 0 : fioNumber(given).value_or(101);
        total += percent;
        if (!size || total > 100) {
            return {};
        }
        if (percent == 0) {
            open.push_back(*size);
        } else {
            shares[*size] += percent;
        }
    }
    shareOut(shares, open, 100 - total);
    std::erase_if(shares, [](const auto& share) { return share.second == 0; });
    return total == 100 || !open.empty() ? shares : Shares{};
}

/// "4k-64k": fio takes every multiple of the smallest alike. Of too many, some that are evenly spaced stand for all.
Shares rangeShares(JobReading& job, std::string_view text)
{
    const std::size_t dash = std::min(text.find_first_of("-:"), text.size());
    const std::uint64_t one = fioNumber(text.substr(0, dash), job.options.kilo()).value_or(0);
    const std::uint64_t other = fioNumber(text.substr(std::min(dash + 1, text.size())), job.options.kilo()).value_or(0);
    const auto [least, most] = std::minmax(one, other);
    if (least == 0) {
        return {};
    }
    const std::uint64_t multiples = most / least;
    const std::uint64_t count = multiples <= mostSizes ? multiples : 10;
    std::vector<std::uint64_t> sizes;
    sizes.reserve(count);
    for (std::uint64_t index = 0; index < count; ++index) {
        sizes.push_back(least * (1 + (index * (multiples - 1) / std::max<std::uint64_t>(count - 1, 1))));
    }
    if (100 % multiples != 0 || count != multiples) {
        job.options.leave("bsrange", fmt::format("a mix of {} sizes comes close to it", count));
    }
    Shares shares;
    shareOut(shares, sizes, 100);
    return shares;
}

Shares sharesOf(JobReading& job, std::string_view option, std::string_view text)
{
    if (option == "bssplit") {
        return splitShares(text, job.options.kilo());
    }
    if (option == "bsrange") {
        return rangeShares(job, text);
    }
    const std::optional<std::uint64_t> size = fioNumber(text, job.options.kilo());
    return size ? Shares{{*size, 100}} : Shares{};
}

/// In whole sectors, or else in the nearest whole pages.
Shares aligned(JobReading& job, std::string_view option, const Shares& shares)
{
    Shares result;
    for (const auto& [size, percent] : shares) {
        const std::uint64_t unit = size > 2 * kib ? 4 * kib : 512;
        const std::uint64_t near = size % 512 == 0 ? size : std::max(unit, (size + (unit / 2)) / unit * unit);
        if (near != size) {
            job.options.leave(option, fmt::format("to fio that is {} bytes, which is no multiple of 512, so {} takes "
                                                  "its place",
                                                  size, spell(Bytes{near})));
        }
        result[near] += percent;
    }
    return result;
}

/// A colon parts them, unless it is escaped.
std::uint64_t namesIn(std::string_view list)
{
    const std::string plain = replaceAll(list, "\\:", "_");
    return std::ranges::count_if(split(plain, ':'), [](std::string_view name) { return !name.empty(); });
}

/// Of all of one job's files together. 0 when the options do not say.
std::uint64_t bytesOfOneJob(JobReading& job, std::uint64_t files)
{
    const std::uint64_t size = job.options.number("size").value_or(0);
    if (job.options.peek("size").ends_with('%')) {
        job.options.leave("size", "it is a share of a file or device whose size is not known");
    }
    std::uint64_t each = job.options.number("filesize").value_or(0);
    const std::string range = job.options.peek("filesize");
    if (const std::size_t dash = range.find_first_of("-:"); each == 0 && dash != std::string::npos) {
        each = (fioNumber(range.substr(0, dash)).value_or(0) + fioNumber(range.substr(dash + 1)).value_or(0)) / 2;
        job.options.leave("filesize", "a dataset's files have one size, which is the mean");
    }
    const std::uint64_t inFiles = std::min(each, beyondAnySetting / files) * files;
    return size > 0 && inFiles > 0 ? std::min(size, inFiles) : std::max(size, inFiles);
}

/// Whether each copy of the job starts where the one before it ends.
bool takesTurns(JobReading& job, std::uint64_t bytes)
{
    const bool does = bytes > 0 && fioNumber(job.options.peek("offset_increment"), job.options.kilo()) == bytes;
    if (does) {
        job.options.text("offset_increment");
    }
    return does;
}

} // namespace

void readBlockSizes(JobReading& job)
{
    const std::string_view ranged = job.options.has("bsrange") ? "bsrange" : "bs";
    const std::string_view option = job.options.has("bssplit") ? "bssplit" : ranged;
    if (option != "bs") {
        job.options.passOver("bs", fmt::format("{} overrides it", option));
    }
    const auto [forReads, forWrites] = job.byDirection(option, option == "bs" ? "4096" : "");
    const std::string& text = job.readPercent >= 50 ? forReads : forWrites;
    const Shares shares = aligned(job, option, sharesOf(job, option, text));
    if (shares.empty() || (job.options.has(option) && job.options.peek(option).empty())) {
        job.options.leaveUnread(option);
        job.leaveOpen("block_size");
        return;
    }
    if (job.readPercent > 0 && job.readPercent < 100 && forReads != forWrites) {
        job.options.leave(option, fmt::format("reads and writes have the same sizes, which are those of its {}",
                                              job.readPercent >= 50 ? "reads" : "writes"));
    }
    if (lowerCase(text).ends_with('i') && job.options.kilo() == 1024) {
        job.result.notes.push_back(
            fmt::format("fio 3 reads {} as a power of 1024, although its manual says 1000.", printable(text, 40)));
    }
    std::vector<std::string> parts;
    for (const auto& [size, percent] : shares) {
        parts.push_back(spell(Bytes{size}) + (shares.size() > 1 ? fmt::format(":{}", percent) : ""));
    }
    job.set("block_size", join(parts, ", "), option);
    if (shares.size() == 1 && fioNumber(job.options.peek("ba"), job.options.kilo()) == shares.begin()->first) {
        job.options.text("ba");
    }
}

void readDataset(JobReading& job)
{
    const std::string names = job.options.peek("filename");
    const std::string format = job.options.peek("filename_format");
    const bool shared = !names.empty() || job.options.has("opendir") ||
                        (!format.empty() && format.find("$jobnum") == std::string::npos);
    const std::optional<std::uint64_t> asked = job.options.number("nrfiles", 1);
    const std::uint64_t files = std::clamp<std::uint64_t>(std::max(asked.value_or(1), namesIn(names)), 1, gib);
    const std::uint64_t bytes = bytesOfOneJob(job, files);
    const bool apart = !shared || takesTurns(job, bytes);
    if (bytes == 0) {
        job.leaveOpen("dataset_size");
    } else {
        job.set("dataset_size",
                spell(Bytes{std::min(bytes, beyondAnySetting / job.result.jobs) * (apart ? job.result.jobs : 1)}),
                job.options.has("size") ? "size" : "filesize");
    }
    if (!asked || job.options.has("opendir")) {
        job.leaveOpen("files");
    } else if (!names.starts_with("/dev/") || names.starts_with("/dev/shm/")) {
        // A device is no file, and one file in its place would lie on one server.
        job.setCount("files", files * (shared ? 1 : job.result.jobs),
                     job.options.has("nrfiles") ? "nrfiles" : "numjobs");
    }
    if (job.options.peek("file_service_type") == (job.sequential ? "sequential" : "random")) {
        job.options.text("file_service_type");
    }
    if (job.sequential && !apart && job.result.jobs > 1) {
        job.options.leave("numjobs", "its jobs go through the same blocks, and each worker has a part of its own");
    }
}

} // namespace fg
