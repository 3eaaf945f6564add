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
    /// Fetches the sector at `offset` into `page`, and returns that. Null if the run ended before the object's upload
    /// was complete, so that there is none yet. Failures throw Error.
    virtual const char* readSector(Area area, std::uint64_t file, std::uint64_t offset, char* page) const = 0;
};

} // namespace fg
