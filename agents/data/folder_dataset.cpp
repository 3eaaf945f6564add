#include "agents/data/folder_dataset.h"

#include "agents/data/manifest.h"
#include "agents/data/storage_error.h"
#include "agents/data/transfers.h"
#include "core/measure/hash.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

namespace fg {
namespace {

constexpr const char* manifestName = "manifest";

std::string folderName(DatasetShape shape)
{
    const auto [compression, deduplication] = shape.reducibility;
    return fmt::format("dataset-{}x{}{}", shape.files, shape.fileSize.count,
                       shape.reducibility == Reducibility{} ? "" : fmt::format("-c{}-d{}", compression, deduplication));
}

std::optional<Manifest> readManifest(const Folder& folder)
{
    const Descriptor file = folder.tryOpen(manifestName, O_RDONLY);
    std::string text(256, '\0');
    const ssize_t length = file ? read(file.get(), text.data(), text.size()) : -1;
    // Storage that fails for a moment must not cost a dataset that took hours to write.
    if (const int code = errno; length < 0 && code != ENOENT) {
        throw storageError("read", folder.pathOf(manifestName), code);
    }
    return Manifest::parse(text);
}

/// Looks at up to 256 files, evenly spread. Whatever this misses fails the run that reads it.
bool filesAreThere(const Dataset& dataset, Effort& effort)
{
    const std::uint64_t samples = std::min<std::uint64_t>(dataset.shape.files, 256);
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
        FileName name{};
        nameFile(sample * dataset.shape.files / samples, name);
        struct stat file{};
        if (fstatat(dataset.folder.fd(), name.data(), &file, AT_SYMLINK_NOFOLLOW) != 0 && errno != ENOENT) {
            const int code = errno;
            throw storageError("read", dataset.folder.pathOf(name.data()), code);
        }
        if (!S_ISREG(file.st_mode) || static_cast<std::uint64_t>(file.st_size) != dataset.shape.fileSize.count) {
            return false;
        }
        effort.advance({});
    }
    return true;
}

} // namespace

std::optional<Dataset> findDataset(const Folder& workspace, DatasetShape shape, Effort& effort)
{
    if (std::optional<Folder> folder = workspace.find(folderName(shape))) {
        if (const std::optional<Manifest> manifest = readManifest(*folder); manifest && manifest->shape == shape) {
            if (Dataset dataset{std::move(*folder), shape, manifest->key}; filesAreThere(dataset, effort)) {
                return dataset;
            }
        }
    }
    workspace.remove(folderName(shape), effort);
    return std::nullopt;
}

Dataset writeDataset(const Folder& workspace, DatasetShape shape, Effort& effort)
{
    constexpr const char* activity = "Writing the dataset";
    effort.begin(activity, shape.size());
    Dataset dataset{workspace.findOrMake(folderName(shape)), shape, randomWord()};
    for (std::uint64_t folder = 0; folder < ceilDivide(shape.files, filesPerFolder); ++folder) {
        std::ignore = dataset.folder.findOrMake(std::to_string(folder));
        effort.advance({});
    }
    fillDataset(dataset, 1, activity, effort);

    const Descriptor manifest = dataset.folder.open(manifestName, O_WRONLY | O_CREAT | O_TRUNC);
    const std::string path = dataset.folder.pathOf(manifestName);
    writeAll(manifest.get(), Manifest{shape, dataset.key}.text(), 0, path);
    flush(manifest.get(), path);
    return dataset;
}

} // namespace fg
