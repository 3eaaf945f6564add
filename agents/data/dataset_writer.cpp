#include "agents/data/dataset_writer.h"

#include "agents/data/buffers.h"
#include "agents/data/sectors.h"
#include "agents/data/storage_error.h"
#include "agents/data/transfers.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

void copyPiece(const Dataset& original, const Dataset& copy, const Piece& piece, int to, char* buffer, Effort& effort)
{
    const Descriptor from = original.open(piece.file, O_RDONLY);
    const std::string fromPath = original.pathOf(piece.file);
    const std::string toPath = copy.pathOf(piece.file);
    for (std::uint64_t offset = piece.begin; offset < piece.end; offset += chunkSize) {
        const std::size_t length = std::min<std::uint64_t>(chunkSize, piece.end - offset);
        readAll(from.get(), {buffer, length}, offset, fromPath);
        // O_DIRECT takes only whole blocks, also where the user's file ends within one.
        writeAll(to, {buffer, ceilDivide(length, pageSize) * pageSize}, offset, toPath);
        effort.advance(Bytes{length});
    }
    if (piece.end % pageSize != 0 && ftruncate(to, static_cast<off_t>(piece.end)) != 0) {
        throw storageError("write", toPath, errno);
    }
    // Or the next run on the candidate would have to drop it all.
    posix_fadvise(from.get(), static_cast<off_t>(piece.begin), static_cast<off_t>(piece.end - piece.begin),
                  POSIX_FADV_DONTNEED);
}

} // namespace

DatasetWriter::DatasetWriter(const Dataset& dataset, Effort& effort)
    : dataset_(dataset),
      effort_(effort),
      syncsInBulk_(dataset.device == nullptr && dataset.shape.files > 256 && dataset.shape.fileSize < Bytes{8 * mib}),
      flags_(O_WRONLY | O_DIRECT | (dataset.device == nullptr ? O_CREAT : 0)),
      version_(randomWord())
{
    // O_DIRECT where it works, so that terabytes don't pass through the node's memory.
    if (dataset.device == nullptr) {
        makeFolders(0, 0);
        FileName name{};
        nameFile(0, name);
        flags_ = dataset.folder.tryOpen(name.data(), flags_) ? flags_ : O_WRONLY | O_CREAT;
    }
}

void DatasetWriter::makeFolders(std::uint64_t firstFile, std::uint64_t lastFile) const
{
    for (std::uint64_t group = firstFile / filesPerFolder; group <= lastFile / filesPerFolder; ++group) {
        FileName name{};
        nameFile(group * filesPerFolder, name);
        const std::vector<std::string_view> steps = split(name.data(), '/');
        const Folder first = dataset_.folder.findOrMake(std::string(steps[0]));
        if (steps.size() > 2) {
            std::ignore = first.findOrMake(std::string(steps[1]));
        }
        effort_.advance({});
    }
}

void DatasetWriter::write(std::uint64_t first, std::uint64_t end, const Work& work) const
{
    if (dataset_.device == nullptr) {
        makeFolders(pieceOf(dataset_, first).file, pieceOf(dataset_, end - 1).file);
    }
    // A folder makes one file at a time, so the threads are kept far apart.
    const std::uint64_t stretches = syncsInBulk_ ? 16 : 1;
    const std::uint64_t each = ceilDivide(end - first, stretches);
    inParallel(stretches * each, [&](std::uint64_t item, char* buffer) {
        const std::uint64_t number = first + (item % stretches * each) + (item / stretches);
        if (const Piece piece = number < end ? pieceOf(dataset_, number) : Piece{}; piece.begin < piece.end) {
            const Descriptor file = dataset_.open(piece.file, flags_);
            work(piece, file.get(), buffer);
            if (!syncsInBulk_) {
                flush(file.get(), dataset_.pathOf(piece.file));
            }
        }
    });
}

void DatasetWriter::fill(std::uint64_t first, std::uint64_t end) const
{
    write(first, end, [&](const Piece& piece, int file, char* buffer) {
        const std::string path = dataset_.pathOf(piece.file);
        const SectorLabel label = dataset_.labelOf(piece.file);
        SectorWriter writer(label.key, randomWord(), dataset_.shape.reducibility);
        for (std::uint64_t offset = piece.begin; offset < piece.end; offset += chunkSize) {
            const std::span chunk(buffer, std::min<std::uint64_t>(chunkSize, piece.end - offset));
            writer.fill(chunk, label.address + offset, version_);
            writeAll(file, chunk, dataset_.startOf(piece.file) + offset, path);
            effort_.advance(Bytes{chunk.size()});
        }
    });
}

void DatasetWriter::sync() const
{
    if (syncsInBulk_ && syncfs(dataset_.folder.fd()) != 0) {
        throw storageError("write in", dataset_.folder.path(), errno);
    }
}

void DatasetWriter::verify() const
{
    const Buffers buffer(1, Bytes{largestDirectUnit});
    const std::uint64_t samples = std::min<std::uint64_t>(pieces(), 16);
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
        const Piece piece = pieceOf(dataset_, sample * pieces() / samples);
        const SectorLabel label = dataset_.labelOf(piece.file);
        const std::uint64_t address = label.address + piece.begin;
        // A copy is the same before and after.
        if (piece.begin == piece.end || originalOf(label.key, address, dataset_.shape.reducibility) != address) {
            continue;
        }
        const std::string path = dataset_.pathOf(piece.file);
        const std::uint64_t offset = dataset_.startOf(piece.file) + piece.begin;
        const std::span data = buffer.all().first(std::min<std::uint64_t>(largestDirectUnit, piece.end - piece.begin));
        readAll(dataset_.open(piece.file, O_RDONLY | (flags_ & O_DIRECT)).get(), data, offset, path);
        if (versionOf(data.data()) != version_) {
            throw Error(
                fmt::format("cannot trust {}: a read of the sector at offset {} returned stale data, from before "
                            "preconditioning. The storage is losing writes; ask its vendor why.",
                            path, offset));
        }
        effort_.advance({});
    }
}

void fillDataset(const Dataset& dataset, std::uint64_t passes, const char* activity, Effort& effort)
{
    effort.begin(activity, Bytes{passes * dataset.size().count});
    const DatasetWriter writer(dataset, effort);
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
        writer.fill(0, writer.pieces());
        writer.sync();
    }
    writer.verify();
}

Dataset copyDataset(const Dataset& original, Folder into, Effort& effort)
{
    effort.begin("Staging the dataset", original.size());
    Dataset copy{.folder = std::move(into),
                 .shape = original.shape,
                 .key = original.key,
                 .checkable = original.checkable,
                 .nodeKeys = original.nodeKeys,
                 .index = original.index,
                 .isCopy = true};
    const DatasetWriter writer(copy, effort);
    writer.write(0, writer.pieces(), [&](const Piece& piece, int file, char* buffer) {
        copyPiece(original, copy, piece, file, buffer, effort);
    });
    writer.sync();
    return copy;
}

} // namespace fg
