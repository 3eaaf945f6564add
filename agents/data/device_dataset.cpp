#include "agents/data/device_dataset.h"

#include "agents/data/buffers.h"
#include "agents/data/dataset_writer.h"
#include "agents/data/device.h"
#include "agents/data/manifest.h"
#include "agents/data/sectors.h"
#include "agents/data/transfers.h"
#include "core/measure/hash.h"

#include <fcntl.h>

#include <algorithm>

namespace fg {
namespace {

Bytes blockOf(const Device& device)
{
    return std::max(device.about().logicalBlock, Bytes{pageSize});
}

std::optional<Manifest> readManifest(const Device& device)
{
    if (device.about().size.count < deviceHeadSize) {
        return std::nullopt;
    }
    const Buffers block(1, blockOf(device));
    readAll(device.open(O_RDONLY | O_DIRECT).get(), block.all(), 0, device.path());
    return Manifest::parse({block.at(0), block.all().size()});
}

/// The zeroes after the text also erase the marks by which a ruined file system would still be recognised.
void writeHead(const Device& device, std::string_view text)
{
    const Buffers head(1, Bytes{deviceHeadSize});
    std::ranges::copy(text, head.at(0));
    const Descriptor opened = device.open(O_WRONLY | O_DIRECT);
    writeAll(opened.get(), head.all(), 0, device.path());
    flush(opened.get(), device.path());
}

using BlockTest = std::function<bool(std::span<const char> block, std::uint64_t address)>;

/// The share that passes, of up to 256 blocks: one from each of as many equal parts, at a place in it that no regular
/// layout on the device can keep in step with.
double shareOfSample(const Dataset& dataset, Effort& effort, const BlockTest& passes)
{
    const Buffers block(1, blockOf(*dataset.device));
    const std::uint64_t blocks = dataset.shape.size().count / block.all().size();
    const std::uint64_t samples = std::min<std::uint64_t>(blocks, 256);
    const Descriptor opened = dataset.open(0, O_RDONLY | O_DIRECT);
    Random random(blocks);
    double passed = 0;
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
        const std::uint64_t address =
            ((sample * blocks / samples) + random.below(blocks / samples)) * block.all().size();
        readAll(opened.get(), block.all(), dataset.startOf(0) + address, dataset.pathOf(0));
        passed += passes(block.all(), address) ? 1 : 0;
        effort.advance({});
    }
    return passed / static_cast<double>(samples);
}

} // namespace

std::optional<Dataset> findDataset(const Device& device, DatasetShape shape, Effort& effort)
{
    const std::optional<Manifest> manifest = readManifest(device);
    if (!manifest || manifest->shape.size() < shape.size() || manifest->shape.reducibility != shape.reducibility) {
        return std::nullopt;
    }
    Dataset dataset{.shape = shape, .key = manifest->key, .device = &device};
    const auto inPlace = [&](std::span<const char> block, std::uint64_t address) {
        return isInPlace(block.data(), dataset.key, address, shape.reducibility);
    };
    if (shareOfSample(dataset, effort, inPlace) < 1) {
        return std::nullopt;
    }
    return dataset;
}

Dataset writeDataset(const Device& device, DatasetShape shape, Effort& effort)
{
    Dataset dataset{.shape = shape, .key = randomWord(), .device = &device};
    writeHead(device, "");
    fillDataset(dataset, 1, "Writing the dataset", effort);
    writeHead(device, Manifest{shape, dataset.key}.text());
    return dataset;
}

Bytes forgetDataset(const Device& device)
{
    const std::optional<Manifest> manifest = readManifest(device);
    if (!manifest) {
        return {};
    }
    writeHead(device, "");
    return manifest->shape.size();
}

Dataset datasetAsFound(const Device& device, DatasetShape shape)
{
    return {.shape = shape, .checkable = false, .device = &device};
}

double zeroPercent(const Dataset& dataset, Effort& effort)
{
    return 100 * shareOfSample(dataset, effort, [](std::span<const char> block, std::uint64_t /*address*/) {
               return std::ranges::all_of(block, [](char byte) { return byte == 0; });
           });
}

} // namespace fg
