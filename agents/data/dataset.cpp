#include "agents/data/dataset.h"

#include "agents/data/device.h"
#include "agents/data/source_index.h"

#include <charconv>

namespace fg {
namespace {

/// The records of unfinished datasets count in these.
constexpr std::uint64_t pieceSize = 32 * mib;

} // namespace

void nameFile(std::uint64_t file, FileName& name)
{
    constexpr std::size_t mostDigits = 20;
    char* at = name.data();
    if (const std::uint64_t million = file / filesPerFolder / filesPerFolder; million > 0) {
        *at++ = 'm';
        at = std::to_chars(at, at + mostDigits, million).ptr;
        *at++ = '/';
    }
    at = std::to_chars(at, at + mostDigits, file / filesPerFolder).ptr;
    *at++ = '/';
    *std::to_chars(at, at + mostDigits, file).ptr = '\0';
}

std::pair<const Folder*, const char*> Dataset::find(std::uint64_t file, FileName& room) const
{
    if (index != nullptr && !isCopy) {
        return {&index->folder(), index->nameOf(file)};
    }
    if (nodeFolders.empty()) {
        nameFile(file, room);
        return {&folder, room.data()};
    }
    nameFile(file % filesPerNode(), room);
    return {&nodeFolders[file / filesPerNode()], room.data()};
}

Descriptor Dataset::open(std::uint64_t file, int flags) const
{
    if (device != nullptr) {
        return device->open(flags);
    }
    FileName room{};
    const auto [parent, name] = find(file, room);
    return parent->openBelow(name, flags);
}

std::string Dataset::pathOf(std::uint64_t file) const
{
    if (device != nullptr) {
        return device->path();
    }
    FileName room{};
    const auto [parent, name] = find(file, room);
    return parent->pathOf(name);
}

Bytes Dataset::sizeOf(std::uint64_t file) const
{
    if (index != nullptr) {
        return index->sizeOf(file);
    }
    DatasetShape ofOneNode = shape;
    ofOneNode.files = filesPerNode();
    return ofOneNode.sizeOf(file % ofOneNode.files);
}

Bytes Dataset::size() const
{
    return index != nullptr ? index->size() : shape.size();
}

std::uint64_t piecesPerFile(const DatasetShape& shape)
{
    return ceilDivide(shape.fileSize.count, pieceSize);
}

Piece pieceOf(const Dataset& dataset, std::uint64_t number)
{
    const std::uint64_t perFile = piecesPerFile(dataset.shape);
    const std::uint64_t size = dataset.sizeOf(number / perFile).count;
    const std::uint64_t length = ceilDivide(size, perFile * chunkSize) * chunkSize;
    const std::uint64_t begin = std::min(number % perFile * length, size);
    return {number / perFile, begin, std::min(begin + length, size)};
}

void forEachPiece(const Dataset& dataset, const std::function<void(const Piece&, char* buffer)>& work)
{
    inParallel(dataset.shape.files * piecesPerFile(dataset.shape), [&](std::uint64_t number, char* buffer) {
        if (const Piece piece = pieceOf(dataset, number); piece.begin < piece.end) {
            work(piece, buffer);
        }
    });
}

} // namespace fg
