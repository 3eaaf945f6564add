#pragma once

#include "agents/data/effort.h"
#include "agents/data/folder.h"
#include "agents/data/sector_fill.h"
#include "core/settings/workload_settings.h"

#include <array>

namespace fg {

class Device;

/// A file's path within its dataset: "12/12345", a thousand files to a folder.
using FileName = std::array<char, 48>;
inline constexpr std::uint64_t filesPerFolder = 1000;
void nameFile(std::uint64_t file, FileName& name);

/// The start of a device, which holds the manifest. Ending on a MiB keeps the data aligned to any stripe or page.
inline constexpr std::uint64_t deviceHeadSize = mib;

/// Fully written files of checkable sectors: in a folder, or as consecutive stretches of a block device.
struct Dataset {
    /// Not open for a dataset on a device.
    Folder folder;
    DatasetShape shape;
    /// Random, and part of every sector.
    std::uint64_t key = 0;
    /// Whether its sectors were written by an agent, so that what is read can be checked.
    bool checkable = true;
    const Device* device = nullptr;

    /// Where the file begins in what open() gives.
    [[nodiscard]] std::uint64_t startOf(std::uint64_t file) const
    {
        return device != nullptr ? deviceHeadSize + (file * shape.fileSize.count) : 0;
    }
    /// What the file's first sector says of itself.
    [[nodiscard]] SectorLabel labelOf(std::uint64_t file) const { return {key, file * shape.largestFile().count}; }
    /// How to open it with openat(), without a system call or an allocation. The name may lie in `room`.
    [[nodiscard]] std::pair<int, const char*> locate(std::uint64_t file, FileName& room) const
    {
        nameFile(file, room);
        return {folder.fd(), room.data()};
    }
    [[nodiscard]] Descriptor open(std::uint64_t file, int flags) const;
    [[nodiscard]] std::string pathOf(std::uint64_t file) const;
};

/// Writes every sector `passes` times, each time with new data, and flushes it. The key stays, so a dataset that was
/// whole is whole at every moment.
void fillDataset(const Dataset& dataset, std::uint64_t passes, const char* activity, Effort& effort);

/// A stretch of one file, small enough that a large file keeps several threads busy.
struct Piece {
    std::uint64_t file = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};
void forEachPiece(DatasetShape shape, const std::function<void(const Piece&, char* buffer)>& work);

} // namespace fg
