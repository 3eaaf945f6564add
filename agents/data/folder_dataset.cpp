#include "agents/data/folder_dataset.h"

#include "agents/data/dataset_writer.h"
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

std::string readRecord(const Folder& folder, const char* name)
{
    const Descriptor file = folder.tryOpen(name, O_RDONLY);
    std::string text(sectorSize, '\0');
    const ssize_t length = file ? read(file.get(), text.data(), text.size()) : -1;
    // Storage that fails for a moment must not cost a dataset that took hours to write.
    if (const int code = errno; length < 0 && code != ENOENT) {
        throw storageError("read", folder.pathOf(name), code);
    }
    return text;
}

/// In place, and within one sector, so that a crash leaves the old record or the new.
void writeRecord(const Folder& folder, const char* name, std::string_view text)
{
    const Descriptor file = folder.open(name, O_WRONLY | O_CREAT);
    writeAll(file.get(), text, 0, folder.pathOf(name));
    flush(file.get(), folder.pathOf(name));
}

std::optional<Unfinished> readUnfinished(const Folder& folder, DatasetShape shape)
{
    const std::optional<Unfinished> record = Unfinished::parse(readRecord(folder, unfinishedName));
    const bool fits = record && record->manifest.shape == shape && record->pieces < shape.files * piecesPerFile(shape);
    return fits ? record : std::nullopt;
}

Amount leftAfter(std::uint64_t pieces, DatasetShape shape)
{
    const std::uint64_t perFile = piecesPerFile(shape);
    return {Bytes{shape.size().count - (pieces * (shape.fileSize.count / perFile))}, shape.files - (pieces / perFile)};
}

/// Looks at up to 256 of the first `files`, evenly spread. Whatever this misses fails the run that reads it.
bool filesAreThere(const Folder& folder, DatasetShape shape, std::uint64_t files, Effort& effort)
{
    const std::uint64_t samples = std::min<std::uint64_t>(files, 256);
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
        const std::uint64_t number = sample * files / samples;
        FileName name{};
        nameFile(number, name);
        struct stat file{};
        if (fstatat(folder.fd(), name.data(), &file, AT_SYMLINK_NOFOLLOW) != 0 && errno != ENOENT) {
            const int code = errno;
            throw storageError("read", folder.pathOf(name.data()), code);
        }
        if (!S_ISREG(file.st_mode) || static_cast<std::uint64_t>(file.st_size) != shape.sizeOf(number).count) {
            return false;
        }
        effort.advance({});
    }
    return true;
}

/// In batches that grow until each takes some seconds, and far longer than the sync after it.
void writeRest(const Dataset& dataset, std::uint64_t done, Effort& effort)
{
    const DatasetWriter writer(dataset, effort);
    for (std::uint64_t batch = 64; done < writer.pieces();) {
        const std::uint64_t end = std::min(done + batch, writer.pieces());
        const Duration began = monotonicNow();
        writer.fill(done, end);
        const Duration written = monotonicNow();
        writer.sync();
        done = end;
        if (done < writer.pieces()) {
            writeRecord(dataset.folder, unfinishedName, Unfinished{{dataset.shape, dataset.key}, done}.text());
        }
        batch *= written - began < std::max<Duration>(5s, 10 * (monotonicNow() - written)) ? 2 : 1;
    }
}

} // namespace

std::optional<Dataset> findDataset(const Folder& workspace, DatasetShape shape, Effort& effort)
{
    if (std::optional<Folder> folder = workspace.find(datasetName(shape))) {
        if (const std::optional<Manifest> manifest = Manifest::parse(readRecord(*folder, manifestName))) {
            if (manifest->shape == shape && filesAreThere(*folder, shape, shape.files, effort)) {
                return Dataset{std::move(*folder), shape, manifest->key};
            }
        } else if (const std::optional<Unfinished> record = readUnfinished(*folder, shape);
                   record && filesAreThere(*folder, shape, record->pieces / piecesPerFile(shape), effort)) {
            return std::nullopt;
        }
    }
    removeDataset(workspace, datasetName(shape), effort);
    return std::nullopt;
}

void removeDataset(const Folder& workspace, const std::string& name, Effort& effort)
{
    if (const std::optional<Folder> folder = workspace.tryChild(name)) {
        folder->remove(unfinishedName, effort);
        folder->remove(manifestName, effort);
    }
    workspace.remove(name, effort);
}

Amount leftToWrite(const Folder& workspace, DatasetShape shape)
{
    const std::optional<Folder> folder = workspace.find(datasetName(shape));
    const std::optional<Unfinished> record = folder ? readUnfinished(*folder, shape) : std::nullopt;
    return leftAfter(record ? record->pieces : 0, shape);
}

Dataset writeDataset(const Folder& workspace, DatasetShape shape, Effort& effort)
{
    Dataset dataset{workspace.findOrMake(datasetName(shape)), shape};
    const Unfinished start = readUnfinished(dataset.folder, shape).value_or(Unfinished{{shape, randomWord()}});
    dataset.key = start.manifest.key;
    effort.begin(start.pieces > 0 ? "Resuming the dataset" : "Writing the dataset",
                 leftAfter(start.pieces, shape).bytes);
    writeRest(dataset, start.pieces, effort);
    writeRecord(dataset.folder, manifestName, start.manifest.text());
    unlinkat(dataset.folder.fd(), unfinishedName, 0);
    return dataset;
}

std::optional<Folder> findDatasetOfPeer(const Folder& workspace, DatasetShape shape, std::uint64_t key)
{
    std::optional<Folder> folder = workspace.findAfresh(datasetName(shape));
    if (folder && Manifest::parse(readRecord(*folder, manifestName)) != Manifest{shape, key}) {
        folder.reset();
    }
    return folder;
}

} // namespace fg
