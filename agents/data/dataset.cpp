#include "agents/data/dataset.h"

#include "agents/data/sectors.h"
#include "agents/data/storage_error.h"
#include "core/measure/hash.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>

namespace fg {
namespace {

constexpr std::uint64_t filesPerFolder = 1000;
constexpr std::uint64_t pieceSize = 32 * mib;
constexpr const char* manifestName = "manifest";

std::string folderName(DatasetShape shape)
{
    return fmt::format("dataset-{}x{}", shape.files, shape.fileSize.count);
}

/// The key follows, in decimal, and then a line feed that shows the manifest to be whole.
std::string manifestHead(DatasetShape shape)
{
    return fmt::format("feedgauge dataset 1\nfiles {}\nfile_bytes {}\nkey ", shape.files, shape.fileSize.count);
}

std::optional<std::uint64_t> readManifest(const Folder& folder, DatasetShape shape)
{
    const Descriptor file = folder.tryOpen(manifestName, O_RDONLY);
    std::string text(256, '\0');
    const ssize_t length = file ? read(file.get(), text.data(), text.size()) : -1;
    // Storage that fails for a moment must not cost a dataset that took hours to write.
    if (const int code = errno; length < 0 && code != ENOENT) {
        throw storageError("read", folder.pathOf(manifestName), code);
    }
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(length, 0)));
    const std::string head = manifestHead(shape);
    std::uint64_t key = 0;
    if (!text.starts_with(head) || !text.ends_with('\n') ||
        std::from_chars(&text[head.size()], &text.back(), key).ec != std::errc{}) {
        return std::nullopt;
    }
    return key;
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

void writeAll(int fd, std::span<const char> data, std::uint64_t offset, const std::string& path)
{
    while (!data.empty()) {
        const ssize_t written = pwrite(fd, data.data(), data.size(), static_cast<off_t>(offset));
        if (written <= 0) {
            throw storageError("write", path, written < 0 ? errno : ENOSPC);
        }
        data = data.subspan(static_cast<std::size_t>(written));
        offset += static_cast<std::uint64_t>(written);
    }
}

void flush(int fd, const std::string& path)
{
    if (fsync(fd) != 0) {
        throw storageError("write", path, errno);
    }
}

/// O_DIRECT where it works, so that terabytes don't pass through the node's memory.
int writeFlags(const Dataset& dataset)
{
    FileName name{};
    nameFile(0, name);
    constexpr int flags = O_WRONLY | O_CREAT;
    return dataset.folder.tryOpen(name.data(), flags | O_DIRECT) ? flags | O_DIRECT : flags;
}

void writePiece(const Dataset& dataset, const Piece& piece, int flags, char* buffer, Effort& effort)
{
    const Descriptor file = dataset.open(piece.file, flags);
    const std::string path = dataset.pathOf(piece.file);
    SectorWriter writer(dataset.key, randomWord(), dataset.shape.reducibility);
    for (std::uint64_t offset = piece.begin; offset < piece.end; offset += chunkSize) {
        const std::span chunk(buffer, std::min<std::uint64_t>(chunkSize, piece.end - offset));
        writer.fill(chunk, (piece.file * dataset.shape.fileSize.count) + offset);
        writeAll(file.get(), chunk, offset, path);
        effort.advance(Bytes{chunk.size()});
    }
    flush(file.get(), path);
}

} // namespace

void nameFile(std::uint64_t file, FileName& name)
{
    char* const last = &name.back();
    char* at = std::to_chars(name.data(), last - 1, file / filesPerFolder).ptr;
    *at++ = '/';
    *std::to_chars(at, last, file).ptr = '\0';
}

Descriptor Dataset::open(std::uint64_t file, int flags) const
{
    const Folder parent = folder.child(std::to_string(file / filesPerFolder));
    return parent.open(std::to_string(file).c_str(), flags);
}

std::string Dataset::pathOf(std::uint64_t file) const
{
    FileName name{};
    nameFile(file, name);
    return folder.pathOf(name.data());
}

std::optional<Dataset> findDataset(const Folder& workspace, DatasetShape shape, Effort& effort)
{
    if (std::optional<Folder> folder = workspace.find(folderName(shape))) {
        if (const std::optional<std::uint64_t> key = readManifest(*folder, shape)) {
            if (Dataset dataset{std::move(*folder), shape, *key}; filesAreThere(dataset, effort)) {
                return dataset;
            }
        }
    }
    workspace.remove(folderName(shape), effort);
    return std::nullopt;
}

Dataset writeDataset(const Folder& workspace, DatasetShape shape, Effort& effort)
{
    effort.begin("Writing the dataset", shape.size());
    Dataset dataset{workspace.findOrMake(folderName(shape)), shape, randomWord()};
    for (std::uint64_t folder = 0; folder < ceilDivide(shape.files, filesPerFolder); ++folder) {
        std::ignore = dataset.folder.findOrMake(std::to_string(folder));
        effort.advance({});
    }
    const int flags = writeFlags(dataset);
    forEachPiece(shape, [&](const Piece& piece, char* buffer) { writePiece(dataset, piece, flags, buffer, effort); });

    const Descriptor manifest = dataset.folder.open(manifestName, O_WRONLY | O_CREAT | O_TRUNC);
    const std::string path = dataset.folder.pathOf(manifestName);
    writeAll(manifest.get(), fmt::format("{}{}\n", manifestHead(shape), dataset.key), 0, path);
    flush(manifest.get(), path);
    return dataset;
}

void forEachPiece(DatasetShape shape, const std::function<void(const Piece&, char* buffer)>& work)
{
    const std::uint64_t perFile = ceilDivide(shape.fileSize.count, pieceSize);
    inParallel(shape.files * perFile, [&](std::uint64_t item, char* buffer) {
        const std::uint64_t begin = item % perFile * pieceSize;
        work({item / perFile, begin, std::min(begin + pieceSize, shape.fileSize.count)}, buffer);
    });
}

} // namespace fg
