#pragma once

#include "core/measure/immovable.h"
#include "workloads/workload.h"

#include <string>

namespace fg {

/// The way to a run's files for the checks of its data, where they are objects and so cannot be opened.
class ObjectReader : Immovable {
public:
    virtual ~ObjectReader() = default;

    [[nodiscard]] virtual std::string pathOf(Area area, std::uint64_t file) const = 0;
    /// Whether the run ended before the upload of this file of a checkpoint, so that there is nothing to read.
    [[nodiscard]] virtual bool isUploading(std::uint64_t file) const = 0;
    /// Fetches the sector at `offset` into `page`, and returns that. Failures throw Error.
    virtual const char* readSector(Area area, std::uint64_t file, std::uint64_t offset, char* page) const = 0;
};

} // namespace fg
