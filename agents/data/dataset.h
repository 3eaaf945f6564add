#pragma once

#include "agents/data/effort.h"
#include "agents/data/folder.h"
#include "core/settings/workload_settings.h"

#include <array>

namespace fg {

/// A file's path within its dataset: "12/12345", a thousand files to a folder.
using FileName = std::array<char, 48>;
void nameFile(std::uint64_t file, FileName& name);

/// Fully written files of checkable sectors. The manifest is written last, so a dataset that has one is whole.
struct Dataset {
    Folder folder;
    DatasetShape shape;
    /// Random, and part of every sector.
    std::uint64_t key = 0;
    /// Whether its sectors were written by an agent, so that what is read can be checked.
    bool checkable = true;

    /// Where the file begins in what open() gives.
    [[nodiscard]] std::uint64_t startOf(std::uint64_t /*file*/) const { return 0; }
    [[nodiscard]] Descriptor open(std::uint64_t file, int flags) const;
    [[nodiscard]] std::string pathOf(std::uint64_t file) const;
};

/// The whole dataset of this shape, if there is one. A partial one is removed, to free its space.
std::optional<Dataset> findDataset(const Folder& workspace, DatasetShape shape, Effort& effort);
Dataset writeDataset(const Folder& workspace, DatasetShape shape, Effort& effort);

/// A stretch of one file, small enough that a large file keeps several threads busy.
struct Piece {
    std::uint64_t file = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};
void forEachPiece(DatasetShape shape, const std::function<void(const Piece&, char* buffer)>& work);

} // namespace fg
