#include "agents/data/dataset.h"

#include "agents/data/device.h"
#include "agents/data/sectors.h"
#include "agents/data/transfers.h"
#include "core/measure/hash.h"

#include <fcntl.h>

#include <charconv>

namespace fg {
namespace {

constexpr std::uint64_t pieceSize = 32 * mib;

/// O_DIRECT where it works, so that terabytes don't pass through the node's memory.
int writeFlags(const Dataset& dataset)
{
    if (dataset.device != nullptr) {
        return O_WRONLY | O_DIRECT;
    }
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
        writeAll(file.get(), chunk, dataset.startOf(piece.file) + offset, path);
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
    if (device != nullptr) {
        return device->open(flags);
    }
    const Folder parent = folder.child(std::to_string(file / filesPerFolder));
    return parent.open(std::to_string(file).c_str(), flags);
}

std::string Dataset::pathOf(std::uint64_t file) const
{
    if (device != nullptr) {
        return device->path();
    }
    FileName name{};
    nameFile(file, name);
    return folder.pathOf(name.data());
}

void fillDataset(const Dataset& dataset, std::uint64_t passes, const char* activity, Effort& effort)
{
    effort.begin(activity, Bytes{passes * dataset.shape.size().count});
    const int flags = writeFlags(dataset);
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
        forEachPiece(dataset.shape,
                     [&](const Piece& piece, char* buffer) { writePiece(dataset, piece, flags, buffer, effort); });
    }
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
