#include "core/exchange/fio/job_shape.h"

#include "core/measure/units.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace fg {
namespace {

/// fio's own limit, for all jobs of a file together.
constexpr std::uint64_t mostJobs = 4096;
/// So many names fit in a line of a job file.
constexpr std::uint64_t mostListed = 64;

std::string engineOf(const WorkloadSettings& block, const FioTarget& target)
{
    std::string_view engine = block.choice("engine");
    if (engine == "auto") {
        const bool bufferedWrites = block.choice("cache") != "direct" && block.count("read_percent") < 100;
        const bool blocks = target.autoEngine.empty() ? bufferedWrites : target.autoEngine == "sync";
        engine = blocks && block.choice("poll") != "device" ? "sync" : "io_uring";
    }
    if (engine == "sync") {
        return "psync";
    }
    return std::string(engine == "aio" ? "libaio" : engine);
}

bool hasOwnParts(const WorkloadSettings& block)
{
    return block.choice("pattern") == "sequential" || block.choice("pattern") == "shuffled";
}

void shareFiles(JobShape& shape, const WorkloadSettings& block, const FioTarget& target)
{
    const DatasetShape dataset = block.kind().dataset(block);
    const std::uint64_t bytes = dataset.size().count;
    const std::uint64_t largest = blockSizes(block).back().size.count;
    const auto inBlocks = [&](std::uint64_t size) { return std::max(largest, size / largest * largest); };
    shape.files = target.isDevice ? 1 : dataset.files;
    shape.fileSize = bytes / shape.files;
    if (shape.jobs == 1) {
        return;
    }
    // With own parts, jobs that shared blocks would ask for each at once, and a cache would serve all but the first.
    if (shape.files == 1) {
        shape.part = hasOwnParts(block) ? inBlocks(bytes / shape.jobs) : 0;
        shape.fileSize = std::max(shape.fileSize, shape.part * shape.jobs);
        return;
    }
    // A worker writes to its own share of the files.
    const bool writesApart = block.count("read_percent") < 100 && shape.files % shape.jobs == 0;
    shape.ownFiles = hasOwnParts(block) || writesApart || shape.files > mostListed;
    if (shape.ownFiles && shape.files % shape.jobs != 0) {
        shape.fileSize = inBlocks(bytes / (ceilDivide(shape.files, shape.jobs) * shape.jobs));
    }
    shape.files = ceilDivide(shape.files, shape.ownFiles ? shape.jobs : 1);
}

void shareRate(JobShape& shape, const WorkloadSettings& block)
{
    if (!block.isSet("rate")) {
        return;
    }
    const double each = operationsPerSecond(block) / static_cast<double>(shape.jobs);
    const double reads = each * static_cast<double>(block.count("read_percent")) / 100;
    const double writes = each * static_cast<double>(100 - block.count("read_percent")) / 100;
    // fio's even pacing counts bytes, which also divide more finely. Its random pacing counts whole requests.
    const bool whole = reads == std::floor(reads) && writes == std::floor(writes);
    shape.limitsBytes = block.choice("arrivals") == "even" &&
                        (!whole || !block.notation("rate").empty() || blockSizes(block).size() > 1);
    const auto limit = [&](double operations) {
        const double amount = operations * (shape.limitsBytes ? meanBlockSize(block) : 1);
        return operations == 0 ? 0 : std::max<std::uint64_t>(1, static_cast<std::uint64_t>(std::llround(amount)));
    };
    shape.readLimit = limit(reads);
    shape.writeLimit = limit(writes);
}

/// For the whole node. None unless it is over 1% from the workload's rate, or shifts the share of reads.
std::optional<SettingTexts> roundedRate(const WorkloadSettings& block, const JobShape& shape)
{
    if (!block.isSet("rate")) {
        return std::nullopt;
    }
    const std::uint64_t both = shape.readLimit + shape.writeLimit;
    const std::uint64_t reads = ((200 * shape.readLimit) + both) / (2 * both);
    const double rate = static_cast<double>(both * shape.jobs) / (shape.limitsBytes ? meanBlockSize(block) : 1);
    if (std::abs((rate / operationsPerSecond(block)) - 1) <= 0.01 && reads == block.count("read_percent")) {
        return std::nullopt;
    }
    const bool mixed = shape.readLimit > 0 && shape.writeLimit > 0;
    return SettingTexts{{"rate", std::to_string(std::clamp<std::int64_t>(std::llround(rate), 1, 100'000'000))},
                        {"read_percent", std::to_string(mixed ? std::clamp<std::uint64_t>(reads, 1, 99) : reads)}};
}

void addPacingDifferences(std::vector<std::string>& notes, const WorkloadSettings& block, const JobShape& shape)
{
    if (block.isSet("rate")) {
        notes.emplace_back(
            "fio times a request from when it is sent, and feedgauge from when it was due. Where storage "
            "falls behind the rate, fio's latencies are lower, and can be so by far.");
    }
    if (const std::optional<SettingTexts> rounded = roundedRate(block, shape)) {
        notes.push_back(
            fmt::format("fio paces each job in whole numbers, which makes {} requests a second, {}% of them "
                        "reads. So its result will not match.",
                        rounded->at("rate"), rounded->at("read_percent")));
    }
    if (block.isOn("until_steady")) {
        notes.emplace_back("fio cannot warm up until throughput is steady, so its result will not match. Raise "
                           "ramp_time to the warm-up that the run took.");
    }
    if (block.choice("poll") == "spin" && shape.engine == "psync") {
        notes.emplace_back("fio's psync cannot spin, so its result will not match.");
    }
}

void addDataDifferences(std::vector<std::string>& notes, const WorkloadSettings& block, const JobShape& shape)
{
    const DatasetShape dataset = block.kind().dataset(block);
    if (shape.ownFiles && shape.files * shape.jobs != dataset.files) {
        notes.push_back(fmt::format("So that each job has files of its own, there are {} files in place of {}.",
                                    shape.files * shape.jobs, dataset.files));
    }
    if (const std::optional<Bytes> resized = resizedDataset(block, shape)) {
        notes.push_back(
            fmt::format("Whole blocks for each job make {} of data, so its result will not match.", format(*resized)));
    }
    if (shape.files > 1000) {
        notes.push_back(fmt::format("Each job holds {} files open, which `ulimit -n` must allow.", shape.files));
    }
    if (block.choice("pattern") == "zipf" && shape.files > 1) {
        notes.emplace_back("fio ranks the blocks of each file, and feedgauge those of the whole dataset, so fio's "
                           "requests are less concentrated.");
    }
    if (blockSizes(block).size() > 1) {
        notes.emplace_back("fio aligns a request to the smallest size of the mix, and feedgauge to its own size.");
    }
    if (block.choice("cache") == "cold") {
        notes.emplace_back("fio empties the cache again each time that it has been through its files.");
    }
    if (block.isSet("fsync_every")) {
        notes.emplace_back("fio counts the writes between two syncs for each job, and feedgauge for each file.");
    }
    if (block.isSet("dedup_ratio")) {
        notes.emplace_back("fio repeats whole requests, and feedgauge extents of 64 KiB, so storage may reduce their "
                           "data by different amounts.");
    }
}

} // namespace

JobShape jobShapeOf(const WorkloadSettings& block, const FioTarget& target)
{
    JobShape shape{
        .engine = engineOf(block, target), .jobs = block.count("workers"), .depth = block.count("queue_depth")};
    if (shape.engine == "psync") {
        shape.jobs *= std::exchange(shape.depth, 1);
    }
    shareFiles(shape, block, target);
    shareRate(shape, block);
    return shape;
}

std::optional<Bytes> resizedDataset(const WorkloadSettings& block, const JobShape& shape)
{
    const std::uint64_t used =
        shape.part > 0 ? shape.part * shape.jobs : shape.fileSize * shape.files * (shape.ownFiles ? shape.jobs : 1);
    const double ratio = static_cast<double>(used) / static_cast<double>(block.kind().dataset(block).size().count);
    return std::abs(ratio - 1) > 0.25 ? std::optional(Bytes{used}) : std::nullopt;
}

std::string fioObstacle(const WorkloadSettings& block, const FioTarget& target)
{
    if (target.isDevice && (block.count("read_percent") < 100 || block.isSet("precondition"))) {
        return "it writes to a block device, whose name may by then be another drive's";
    }
    // Half, as the job that writes the dataset may have as many.
    if (const std::uint64_t jobs = jobShapeOf(block, target).jobs; jobs > mostJobs / 2) {
        return fmt::format("it would take {} processes, one for each request in flight", jobs);
    }
    return {};
}

WorkloadSettings asFioRuns(const WorkloadSettings& block, const FioTarget& target)
{
    const JobShape shape = jobShapeOf(block, target);
    SettingTexts texts = roundedRate(block, shape).value_or(SettingTexts{});
    texts.merge(block.texts());
    texts.erase("until_steady");
    texts.erase("steady_round");
    if (block.choice("poll") == "spin" && shape.engine == "psync") {
        texts.erase("poll");
    }
    return {"block", texts};
}

std::vector<std::string> fioDifferences(const WorkloadSettings& block, const FioTarget& target)
{
    const JobShape shape = jobShapeOf(block, target);
    std::vector<std::string> notes;
    if (shape.engine == "psync" && block.count("queue_depth") > 1) {
        notes.push_back(fmt::format("psync has one request in flight, so {} processes stand for feedgauge's pool of "
                                    "threads.",
                                    shape.jobs));
    }
    if (shape.engine == "io_uring" && !target.isDevice) {
        notes.emplace_back("On FUSE and network file systems, feedgauge's io_uring hands each request to a kernel "
                           "worker, which takes about 50 us. fio's does not, and may then fall short of its depth.");
    }
    addPacingDifferences(notes, block, shape);
    addDataDifferences(notes, block, shape);
    return notes;
}

} // namespace fg
