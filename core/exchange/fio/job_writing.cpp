#include "core/exchange/fio/job_writing.h"

#include "core/exchange/fio/job_shape.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

using Options = std::vector<FioOption>;

/// Never "KiB", which is 1000 to fio.
std::string sizeText(std::uint64_t bytes)
{
    std::string unit;
    for (const char larger : std::string_view("kmgt")) {
        if (bytes != 0 && bytes % 1024 == 0) {
            bytes /= 1024;
            unit = larger;
        }
    }
    return std::to_string(bytes) + unit;
}

std::string timeText(Duration time)
{
    if (time % 1s == 0s) {
        return fmt::format("{}s", time / 1s);
    }
    return time % 1ms == 0s ? fmt::format("{}ms", time / 1ms) : fmt::format("{}us", time / 1us);
}

void addReducibility(Options& options, const WorkloadSettings& block)
{
    const auto percent = [&](const char* key) { return std::to_string(std::lround(100 - (100 / block.decimal(key)))); };
    if (block.isSet("compression_ratio")) {
        options.push_back({"buffer_compress_percentage", percent("compression_ratio")});
        options.push_back({"buffer_compress_chunk", "512"});
    }
    if (block.isSet("dedup_ratio")) {
        options.push_back({"dedupe_percentage", percent("dedup_ratio")});
    }
}

/// Jobs that need the same files share them, as workloads do.
std::string stemOf(const WorkloadSettings& block, const FioTarget& target, const JobShape& shape)
{
    const std::string dataset =
        fmt::format("{} {} {} {} {}", shape.files, shape.fileSize, shape.ownFiles ? shape.jobs : 0,
                    block.count("compression_ratio"), block.count("dedup_ratio"));
    return target.prefix + hashText(dataset).substr(0, 8) + (shape.ownFiles ? ".$jobnum" : "");
}

void addFiles(Options& options, const WorkloadSettings& block, const FioTarget& target, const JobShape& shape)
{
    const std::string stem = stemOf(block, target, shape);
    if (target.isDevice) {
        options.insert(options.end(), {{"filename", target.place}, {"allow_file_create", "0"}});
    } else {
        // Copies of a job share only files that are listed. With one filename_format, all but the first get none.
        std::vector<std::string> names;
        for (std::uint64_t file = 0; shape.jobs > 1 && !shape.ownFiles && file < shape.files; ++file) {
            names.push_back(fmt::format("{}.{}", stem, file));
        }
        options.push_back({"directory", target.place});
        options.push_back(names.empty() ? FioOption{"filename_format", stem + ".$filenum"}
                                        : FioOption{"filename", join(names, ":")});
        options.push_back({"nrfiles", std::to_string(shape.files)});
    }
    if (shape.part > 0) {
        options.insert(options.end(), {{"size", sizeText(shape.part)}, {"offset_increment", sizeText(shape.part)}});
    } else {
        options.push_back({target.isDevice ? "size" : "filesize", sizeText(shape.fileSize)});
    }
}

void addPattern(Options& options, const WorkloadSettings& block, const JobShape& shape)
{
    const std::string_view pattern = block.choice("pattern");
    const std::uint64_t reads = block.count("read_percent");
    const char* oneWay = reads == 100 ? "read" : "write";
    const bool mixed = reads > 0 && reads < 100;
    options.push_back({"rw", fmt::format("{}{}", pattern == "sequential" ? "" : "rand", mixed ? "rw" : oneWay)});
    if (mixed) {
        options.push_back({"rwmixread", std::to_string(reads)});
    }
    std::vector<std::string> sizes;
    for (const SizeShare& share : blockSizes(block)) {
        sizes.push_back(sizeText(share.size.count) + (share.percent < 100 ? fmt::format("/{}", share.percent) : ""));
    }
    options.push_back({sizes.size() > 1 ? "bssplit" : "bs", join(sizes, ":")});
    if (pattern == "zipf") {
        // fio refuses exactly 1.
        const double skew = block.count("zipf_skew") == 1000 ? 1.001 : block.decimal("zipf_skew");
        options.push_back({"random_distribution", fmt::format("zipf:{:g}", skew)});
    } else if (pattern == "hotspot") {
        const std::uint64_t requests = block.count("hot_request_percent");
        const std::uint64_t data = block.count("hot_data_percent");
        options.push_back(
            {"random_distribution", fmt::format("zoned:{}/{}:{}/{}", requests, data, 100 - requests, 100 - data)});
    }
    if (pattern != "sequential") {
        options.push_back({"randrepeat", "0"});
    }
    if (pattern != "sequential" && pattern != "shuffled") {
        options.push_back({"norandommap", ""});
    }
    // By default fio takes the files in turn, as our writes do.
    if (shape.files > 1 && reads == 100) {
        options.push_back({"file_service_type", pattern == "sequential" ? "sequential" : "random"});
    }
}

void addEngine(Options& options, const WorkloadSettings& block, const JobShape& shape)
{
    const std::string_view cache = block.choice("cache");
    options.push_back({"ioengine", shape.engine});
    options.push_back({"iodepth", std::to_string(shape.depth)});
    options.push_back({"numjobs", std::to_string(shape.jobs)});
    options.push_back({"direct", cache == "direct" ? "1" : "0"});
    if (cache != "direct") {
        options.push_back({"invalidate", cache == "cold" ? "1" : "0"});
    }
    if (cache == "warm" && shape.engine != "null") {
        options.push_back({"pre_read", "1"});
    }
    if (block.choice("poll") == "device") {
        options.push_back({"hipri", "1"});
    } else if (block.choice("poll") == "spin" && shape.engine != "psync") {
        options.push_back({"iodepth_batch_complete_min", "0"});
    }
    if (!block.notation("pin").empty()) {
        options.insert(options.end(), {{"cpus_allowed", block.notation("pin")}, {"cpus_allowed_policy", "split"}});
    }
}

void addRate(Options& options, const WorkloadSettings& block, const JobShape& shape)
{
    if (!block.isSet("rate")) {
        return;
    }
    std::vector<std::string> limits;
    for (const std::uint64_t limit : {shape.readLimit, shape.writeLimit}) {
        if (limit > 0) {
            limits.push_back(std::to_string(limit));
        }
    }
    options.push_back({shape.limitsBytes ? "rate" : "rate_iops", join(limits, ",")});
    if (block.choice("arrivals") == "poisson") {
        options.push_back({"rate_process", "poisson"});
    }
}

void addWrites(Options& options, const WorkloadSettings& block)
{
    if (block.count("read_percent") == 100) {
        return;
    }
    options.insert(options.end(), {{"overwrite", "1"}, {"refill_buffers", ""}});
    if (block.isSet("fsync_every")) {
        options.push_back({"fsync", std::to_string(block.count("fsync_every"))});
    }
    if (block.isOn("fsync_at_end")) {
        options.push_back({"end_fsync", "1"});
    }
}

} // namespace

std::vector<FioOption> fioLoadOptions(const WorkloadSettings& block, const FioTarget& target)
{
    const JobShape shape = jobShapeOf(block, target);
    Options options;
    addFiles(options, block, target, shape);
    addPattern(options, block, shape);
    addEngine(options, block, shape);
    addRate(options, block, shape);
    addWrites(options, block);
    addReducibility(options, block);
    options.insert(options.end(), {{"ramp_time", timeText(block.time("warmup"))},
                                   {"runtime", timeText(block.time("duration"))},
                                   {"time_based", ""}});
    return options;
}

std::vector<FioOption> fioDatasetOptions(const WorkloadSettings& block, const FioTarget& target)
{
    const JobShape shape = jobShapeOf(block, target);
    if (target.isDevice || shape.engine == "null") {
        return {};
    }
    // Left to the job itself, fio would write the files in blocks as small as the job's.
    Options options{{"directory", target.place},
                    {"filename_format", stemOf(block, target, shape) + ".$filenum"},
                    {"nrfiles", std::to_string(shape.files)},
                    {"filesize", sizeText(shape.fileSize)},
                    {"numjobs", std::to_string(shape.ownFiles ? shape.jobs : 1)},
                    {"rw", "write"},
                    {"bs", sizeText(std::min<std::uint64_t>(shape.fileSize & ~(shape.fileSize - 1), mib))},
                    {"overwrite", "1"},
                    {"refill_buffers", ""}};
    addReducibility(options, block);
    // Without group_reporting, it would leave an empty job in the output.
    options.insert(options.end(), {{"stats", "0"}, {"group_reporting", ""}});
    if (const std::uint64_t passes = block.count("precondition"); passes > 0) {
        options.insert(options.end(), {{"loops", std::to_string(passes)},
                                       {"direct", block.choice("cache") == "direct" ? "1" : "0"},
                                       {"end_fsync", "1"}});
    } else {
        options.push_back({"create_only", "1"});
    }
    return options;
}

} // namespace fg
