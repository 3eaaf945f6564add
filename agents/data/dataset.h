#pragma once

#include "agents/data/effort.h"
#include "agents/data/folder.h"
#include "agents/data/sector_fill.h"
#include "core/settings/workload_settings.h"

#include <array>

namespace fg {

class Device;
class SourceIndex;

/// A file's path within its dataset, a thousand to a folder: "12/12345", and from the second million "m3/3456/3456789".
using FileName = std::array<char, 64>;
inline constexpr std::uint64_t filesPerFolder = 1000;
void nameFile(std::uint64_t file, FileName& name);

/// The start of a device, which holds the manifest. Ending on a MiB keeps the data aligned to any stripe or page.
inline constexpr std::uint64_t deviceHeadSize = mib;

/// Numbered files to read. Most are fully written with checkable sectors: in a folder, in a folder of each node, or as
/// consecutive stretches of a block device.
struct Dataset {
    /// Not open for a dataset on a device.
    Folder folder;
    /// For the user's own files, it has their mean size.
    DatasetShape shape;
    /// Random, and part of every sector.
    std::uint64_t key = 0;
    /// Whether its sectors were written by an agent, so that what is read can be checked.
    bool checkable = true;
    const Device* device = nullptr;
    /// By node, when it is the datasets of all nodes together. `shape` then counts the files of all.
    std::vector<std::uint64_t> nodeKeys;
    std::vector<Folder> nodeFolders;
    /// Of the user's own files.
    const SourceIndex* index = nullptr;
    /// A copy keeps the original's labels and sizes, and has all files in `folder`, named by their numbers.
    bool isCopy = false;

    /// Where the file begins in what open() gives.
    [[nodiscard]] std::uint64_t startOf(std::uint64_t file) const
    {
        return device != nullptr ? deviceHeadSize + (file * shape.fileSize.count) : 0;
    }
    /// What the file's first sector says of itself.
    [[nodiscard]] SectorLabel labelOf(std::uint64_t file) const
    {
        if (nodeKeys.empty()) {
            return {key, file * shape.largestFile().count};
        }
        return {nodeKeys[file / filesPerNode()], file % filesPerNode() * shape.largestFile().count};
    }
    /// How to open it with openat(), without a system call or an allocation. The name may lie in `room`.
    [[nodiscard]] std::pair<int, const char*> locate(std::uint64_t file, FileName& room) const
    {
        const auto [parent, name] = find(file, room);
        return {parent->fd(), name};
    }
    [[nodiscard]] Descriptor open(std::uint64_t file, int flags) const;
    [[nodiscard]] std::string pathOf(std::uint64_t file) const;
    [[nodiscard]] Bytes sizeOf(std::uint64_t file) const;
    [[nodiscard]] Bytes size() const;

private:
    [[nodiscard]] std::uint64_t filesPerNode() const { return shape.files / std::max<std::size_t>(nodeKeys.size(), 1); }
    [[nodiscard]] std::pair<const Folder*, const char*> find(std::uint64_t file, FileName& room) const;
};

/// A stretch of one file, small enough that a large file keeps several threads busy. Every file of a dataset has as
/// many, some perhaps empty, and they are numbered through.
struct Piece {
    std::uint64_t file = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};
std::uint64_t piecesPerFile(const DatasetShape& shape);
Piece pieceOf(const Dataset& dataset, std::uint64_t number);
/// Leaves out the empty ones.
void forEachPiece(const Dataset& dataset, const std::function<void(const Piece&, char* buffer)>& work);

} // namespace fg
