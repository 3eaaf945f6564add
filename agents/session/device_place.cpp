#include "agents/data/device.h"
#include "agents/data/device_dataset.h"
#include "agents/engines/choice.h"
#include "agents/probes/device_use.h"
#include "agents/probes/node.h"
#include "agents/probes/path_survey.h"
#include "agents/probes/system_file.h"
#include "agents/session/place.h"
#include "agents/session/room.h"
#include "core/measure/units.h"
#include "core/record/device_facts.h"

#include <fcntl.h>
#include <fmt/core.h>

namespace fg {
namespace {

class DevicePlace final : public Place {
public:
    DevicePlace(const wire::Target& target, Effort& effort) : device_(target, effort) {}

    void rehearse(const WorkloadSettings& settings, const Needs& needs, Effort& /*effort*/) const override
    {
        if (settings.dataset().files == 0) {
            return;
        }
        if (needs.uses(OpKind::Open)) {
            throw Error(fmt::format("cannot run `{}` on {}: it opens files, and a block device has none. Make a file "
                                    "system there and give the candidate its directory, or use kind = \"block\".",
                                    settings.kind().name, device_.path()));
        }
        if (needs.uses(OpKind::Write) || settings.isSet("precondition")) {
            device_.requireDisposable();
        }
        requireFit(settings);
        if (settings.choice("cache") == "direct") {
            requireAlignment(needs, about().logicalBlock, device_.path());
        }
        if (settings.choice("poll") == "device" && !canBePolled(device_.open(O_RDONLY | O_DIRECT).get())) {
            throw pollingError(device_.path());
        }
    }

    [[nodiscard]] wire::Checked survey(std::span<const DatasetShape> shapes, const SizeKeys& /*keys*/,
                                       Effort& effort) const override
    {
        wire::Checked checked{.facts = facts(), .fileSystem = diskIdentity(), .freeBytes = room().count};
        for (const DatasetShape& shape : shapes) {
            if (!device_.isDisposable()) {
                checked.facts[fact::deviceZeroPercent] =
                    fmt::format("{:.1f}", zeroPercent(datasetAsFound(device_, shape), effort));
            } else if (!findDataset(device_, shape, effort)) {
                // Each takes the place of the last.
                checked.neededBytes = std::max(checked.neededBytes, shape.size().count);
            }
        }
        return checked;
    }

    [[nodiscard]] Dataset provide(const WorkloadSettings& settings, const Needs& needs, Effort& effort) const override
    {
        rehearse(settings, needs, effort);
        if (!device_.isDisposable()) {
            return datasetAsFound(device_, settings.dataset());
        }
        std::optional<Dataset> found = findDataset(device_, settings.dataset(), effort);
        return found ? std::move(*found) : writeDataset(device_, settings.dataset(), effort);
    }

    [[nodiscard]] Mount mount() const override
    {
        return {.device = device_.number(), .point = "/dev/" + about().name, .type = bareDevice};
    }

    [[nodiscard]] Facts facts() const override
    {
        Facts facts{{fact::mountType, mount().type},
                    {fact::mountPoint, mount().point},
                    {fact::deviceName, about().name},
                    {fact::deviceSerial, about().bestSerial().text},
                    {fact::deviceModel, about().model},
                    {fact::deviceTransport, about().transport},
                    {fact::deviceBytes, std::to_string(about().size.count)},
                    {fact::deviceStartBytes, std::to_string(about().start.count)},
                    {fact::deviceBlockBytes, std::to_string(about().logicalBlock.count)},
                    {fact::deviceAccess, device_.isDisposable() ? fact::disposableAccess : fact::readOnlyAccess}};
        facts.merge(pathFacts("", mount()));
        if (const std::string use = useOf("", about()); !use.empty()) {
            facts[fact::deviceUse] = use;
        }
        return facts;
    }

    [[nodiscard]] bool submitsWithoutBlocking() const override { return true; }

private:
    [[nodiscard]] const BlockDevice& about() const { return device_.about(); }
    [[nodiscard]] Bytes room() const { return Bytes{std::max(about().size.count, deviceHeadSize) - deviceHeadSize}; }

    [[nodiscard]] std::string diskIdentity() const
    {
        return about().worldWideName.empty() ? fmt::format("disk {} {}", bootId(), lastNameOf(about().diskFolder))
                                             : "disk " + about().worldWideName;
    }

    void requireFit(const WorkloadSettings& settings) const
    {
        const DatasetShape shape = settings.dataset();
        if (shape.size() > room()) {
            SizeKeys keys;
            keys.add(settings);
            throw Error(fmt::format("cannot fit the dataset on {}: it needs {} after the first MiB, and the device "
                                    "has {} in all. Lower {}.",
                                    device_.path(), format(shape.size()), format(about().size), keys.text()));
        }
        if (shape.fileSize.count % about().logicalBlock.count != 0) {
            throw Error(fmt::format("cannot fit the dataset on {}: its blocks have {}. Make dataset_size a multiple "
                                    "of {}.",
                                    device_.path(), format(about().logicalBlock),
                                    spell(Bytes{about().logicalBlock.count * shape.files})));
        }
    }

    Device device_;
};

} // namespace

std::unique_ptr<Place> placeOnDevice(const wire::Target& target, Effort& effort)
{
    return std::make_unique<DevicePlace>(target, effort);
}

} // namespace fg
