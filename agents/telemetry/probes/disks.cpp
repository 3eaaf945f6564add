#include "agents/probes/block_device.h"
#include "agents/probes/path_survey.h"
#include "agents/probes/system_file.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/disks_scope.h"
#include "agents/telemetry/probes/disks_stats.h"
#include "core/measure/error.h"
#include "core/measure/units.h"
#include "core/record/drive_facts.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/path.h"
#include "core/record/signals/path_requests.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using Kind = Layer::Kind;

constexpr std::size_t mostDisks = 96;

/// A namespace that is reached through hidden paths.
bool isMultipathHead(const Layer& layer)
{
    return layer.kind == Kind::Drive && layer.name.starts_with("nvme") &&
           readSystemValue(layer.folder + "/device/transport").empty();
}

/// None where the time fell, rather than wrapped.
std::optional<std::uint32_t> growthOfMs(std::uint64_t from, std::uint64_t to)
{
    const auto growth = static_cast<std::uint32_t>(to - from);
    return growth <= INT32_MAX ? std::optional(growth) : std::nullopt;
}

/// Adds up a device's counts over the readings. Linux 6.1 counts a multipath namespace's requests only on its paths,
/// and 6.12 on the namespace too, so it is always the paths that are taken.
class Tally {
public:
    /// Some kinds of volume count nothing on some kernels, so their zeros are not believed.
    Tally(const Layer& layer, bool evenIfUnused)
        : name(layer.name), byPaths_(isMultipathHead(layer)), used_(evenIfUnused && layer.isCounted)
    {
    }

    /// False while the device is gone, or has never been used.
    bool update(std::span<const DiskRow> rows)
    {
        std::vector<Member> members;
        const std::uint64_t endedBefore = totals.operations;
        std::uint64_t inFlight = 0;
        for (const DiskRow& row : rows) {
            if (byPaths_ ? isNvmePathOf(row.name, name) : row.name == name) {
                members.push_back({std::string(row.name), row.counts});
                inFlight += row.counts.inFlight;
                used_ = used_ || row.counts.operations > 0 || row.counts.busyMs > 0;
            }
        }
        if (!grow(members)) {
            // Totals that fall leave a gap. They start high so that they can, also on a device that has been idle.
            --start_;
            totals = {start_, start_, 2 * start_, 2 * start_, start_, start_, start_, start_};
        }
        members_ = std::move(members);
        totals.inFlight = inFlight;
        isStuck = inFlight > 0 && totals.operations == endedBefore;
        return used_ && !members_.empty();
    }

    std::string name;
    DiskCounts totals;
    /// It holds requests, and has ended none since the last reading.
    bool isStuck = false;

private:
    struct Member {
        std::string name;
        DiskCounts counts;
    };

    /// False when a path has come or gone or a counter was reset, as nothing tells what passed meanwhile.
    bool grow(const std::vector<Member>& members)
    {
        if (members.empty() || !std::ranges::equal(members, members_, {}, &Member::name, &Member::name)) {
            return false;
        }
        std::uint32_t busiest = 0;
        for (std::size_t place = 0; place < members.size(); ++place) {
            const DiskCounts& now = members[place].counts;
            const DiskCounts& last = members_[place].counts;
            const auto taken = growthOfMs(last.operationMs, now.operationMs);
            const auto reading = growthOfMs(last.readMs, now.readMs);
            const auto busy = growthOfMs(last.busyMs, now.busyMs);
            const auto weighted = growthOfMs(last.weightedMs, now.weightedMs);
            if (!taken || !reading || now.reads < last.reads || !busy || !weighted || now.readBytes < last.readBytes ||
                now.writtenBytes < last.writtenBytes || now.operations < last.operations) {
                return false;
            }
            totals.readBytes += now.readBytes - last.readBytes;
            totals.writtenBytes += now.writtenBytes - last.writtenBytes;
            totals.operations += now.operations - last.operations;
            totals.operationMs += *taken;
            totals.reads += now.reads - last.reads;
            totals.readMs += *reading;
            totals.weightedMs += *weighted;
            busiest = std::max(busiest, *busy);
        }
        totals.busyMs += busiest;
        return true;
    }

    bool byPaths_;
    bool used_;
    std::uint64_t start_ = UINT32_MAX;
    std::vector<Member> members_;
};

/// 0 where it is not known.
std::uint64_t queueLimitOf(const std::string& root, const std::string& folder)
{
    if (const auto depth = readSystemNumber(folder + "/device/queue_depth")) {
        return *depth;
    }
    std::vector<std::string> paths = resolveLinksIn(folder + "/slaves");
    for (const std::string& name : listSystemFolder(root + "/sys/block")) {
        if (isNvmePathOf(name, lastNameOf(folder))) {
            paths.push_back(fmt::format("{}/sys/block/{}", root, name));
        }
    }
    if (paths.empty()) {
        return listSystemFolder(folder + "/mq").size() * readSystemNumber(folder + "/mq/0/nr_tags").value_or(0);
    }
    // With this policy a CPU uses one path, and the others stand by.
    const bool oneAtATime = readSystemValue(folder + "/device/iopolicy") == "numa";
    std::uint64_t limit = 0;
    for (const std::string& path : paths) {
        const std::uint64_t own = queueLimitOf(root, path);
        limit = oneAtATime ? std::max(limit, own) : limit + own;
    }
    return limit;
}

/// Volumes count whatever their switch says on most kernels, so only that of a drive or its paths is looked at.
bool keepsCounts(const std::string& root, const Layer& layer)
{
    if (!isMultipathHead(layer)) {
        return readSystemValue(layer.folder + "/queue/iostats") != "0";
    }
    return std::ranges::none_of(listSystemFolder(root + "/sys/block"), [&](const std::string& name) {
        return isNvmePathOf(name, layer.name) &&
               readSystemValue(fmt::format("{}/sys/block/{}/queue/iostats", root, name)) == "0";
    });
}

/// Whether a byte of a file is a byte of the one device: nothing compresses, mirrors or caches in between.
bool mapsDirectly(const Mount& mount)
{
    constexpr auto types =
        std::to_array<std::string_view>({"ext2", "ext3", "ext4", "xfs", "btrfs", "vfat", "exfat", "gfs2", "ocfs2"});
    return std::ranges::count(types, mount.type) > 0 && mount.options.find("compress") == std::string::npos &&
           optionIn(mount.options, "rtdev").empty();
}

/// The device whose counts are the path's. Null where there is none to trust.
const Layer* deviceOfPath(std::span<const Layer> layers)
{
    if (layers.front().kind == Kind::FileSystem) {
        if (!mapsDirectly(layers.front().mount) || std::ranges::count(layers, 1, &Layer::depth) != 1) {
            return nullptr;
        }
        layers = layers.subspan(1);
    }
    // A multipath namespace's paths know nothing of its partitions.
    const bool onHead = layers[0].kind == Kind::Partition && layers.size() > 1 && isMultipathHead(layers[1]);
    return &layers[onHead ? 1 : 0];
}

class DisksProbe final : public Probe {
public:
    explicit DisksProbe(const ProbeScene& scene) : root_(scene.root), layers_(watchedLayers(scene))
    {
        if (std::ranges::none_of(layers_, &Layer::isCounted)) {
            throw Error(watchesAllDevices(scene)
                            ? "this node has no block device."
                            : "the candidate's path lies on no block device that this node shows.");
        }
        for (const Layer& layer : layers_) {
            if (layer.isCounted) {
                watch(layer, !watchesAllDevices(scene));
            }
        }
        if (watchesAllDevices(scene) || lacking_.contains("counts")) {
            return;
        }
        if (const Layer* device = deviceOfPath(layers_)) {
            path_.emplace(*device, true);
        } else {
            lacking_["path"] = fmt::format("what the devices move is not what the files on this {} do, as it may "
                                           "compress, mirror or cache them.",
                                           layers_.front().name);
        }
    }

    void describe(Facts& facts) override
    {
        for (const Layer& layer : layers_) {
            if (layer.kind != Kind::Drive) {
                continue;
            }
            const DriveLabel label = labelOfDrive(root_, layer.folder);
            const std::string schedulers = readSystemValue(layer.folder + "/queue/scheduler");
            const std::size_t chosen = schedulers.find('[') + 1;
            const std::uint64_t sectors = readSystemNumber(layer.folder + "/size").value_or(0);
            facts[fact::drivePrefix + layer.name] =
                FactList()
                    .add("model", label.model)
                    .add("serial", label.serial)
                    .add("firmware", label.firmware)
                    .add("size", sectors > 0 ? format(Bytes{sectors * 512}) : "")
                    .add("transport", label.transport)
                    .add("scheduler", schedulers.substr(chosen, schedulers.find(']') - chosen))
                    .read("cache", layer.folder, "queue/write_cache")
                    .text;
        }
    }

    void read(Gauges& gauges) override
    {
        for (const auto& [part, reason] : lacking_) {
            gauges.lacks(part, reason);
        }
        const std::string text = readSystemFile(root_ + "/proc/diskstats");
        const std::vector<DiskRow> rows = parseDiskStats(text);
        if (rows.empty()) {
            throw Error("cannot read /proc/diskstats: it is missing or empty. In a container, let it show the host's.");
        }
        for (auto& [tally, queueLimit] : disks_) {
            if (tally.update(rows)) {
                give(gauges, tally, queueLimit);
            }
        }
        if (path_ && path_->update(rows)) {
            const DiskCounts& totals = path_->totals;
            const std::uint64_t writes = totals.operations - totals.reads;
            gauges.total(sig::pathReadBytes, path_->name, totals.readBytes);
            gauges.total(sig::pathWriteBytes, path_->name, totals.writtenBytes);
            gauges.total(sig::pathReads, path_->name, totals.reads);
            gauges.total(sig::pathWrites, path_->name, writes);
            gauges.mean(sig::pathReadLatency, path_->name, totals.readMs, totals.reads, 1e6);
            gauges.mean(sig::pathWriteLatency, path_->name, totals.operationMs - totals.readMs, writes, 1e6);
        }
    }

private:
    struct Disk {
        Tally tally;
        std::uint64_t queueLimit = 0;
    };

    void watch(const Layer& layer, bool evenIfUnused)
    {
        if (!keepsCounts(root_, layer)) {
            lacking_["counts"] = fmt::format(
                "the kernel keeps none for {}. As root, write 1 to queue/iostats in its folder under /sys/block.",
                layer.name);
        } else if (disks_.size() == mostDisks) {
            lacking_["more"] = fmt::format("only the first {} devices are watched.", mostDisks);
        } else {
            disks_.push_back({Tally(layer, evenIfUnused), queueLimitOf(root_, layer.folder)});
        }
    }

    static void give(Gauges& gauges, const Tally& tally, std::uint64_t queueLimit)
    {
        const DiskCounts& totals = tally.totals;
        gauges.total(sig::diskReadBytes, tally.name, totals.readBytes);
        gauges.total(sig::diskWriteBytes, tally.name, totals.writtenBytes);
        gauges.total(sig::diskOps, tally.name, totals.operations);
        // The kernel adds a request's time when it ends, so a freeze would show an empty queue and then a spike. The
        // number in flight stands wherever the total gives no rate.
        gauges.level(sig::diskQueue, tally.name, static_cast<double>(totals.inFlight));
        if (!tally.isStuck) {
            gauges.total(sig::diskQueue, tally.name, totals.weightedMs, 1e-3);
        }
        gauges.total(sig::diskBusyPercent, tally.name, totals.busyMs, 0.1);
        gauges.mean(sig::diskLatency, tally.name, totals.operationMs, totals.operations, 1e6);
        if (queueLimit > 0) {
            gauges.level(sig::diskQueueLimit, tally.name, static_cast<double>(queueLimit));
        }
    }

    std::string root_;
    std::vector<Layer> layers_;
    std::vector<Disk> disks_;
    std::optional<Tally> path_;
    Facts lacking_;
};

} // namespace

std::unique_ptr<Probe> openDisksProbe(const ProbeScene& scene)
{
    return std::make_unique<DisksProbe>(scene);
}

} // namespace fg
