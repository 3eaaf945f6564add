#pragma once

#include "core/settings/workload_settings.h"

#include <optional>

namespace fg {

/// The name of a dataset's folder, and those of the records in it.
std::string datasetName(DatasetShape shape);
inline constexpr const char* manifestName = "manifest";
inline constexpr const char* unfinishedName = "unfinished";

/// The record of a dataset that has been written whole.
struct Manifest {
    DatasetShape shape;
    std::uint64_t key = 0;

    [[nodiscard]] std::string text() const;
    /// None unless `text` begins with a whole manifest.
    static std::optional<Manifest> parse(std::string_view text);

    bool operator==(const Manifest&) const = default;
};

/// The record of a dataset whose first `pieces` are safely written.
struct Unfinished {
    /// What it will have when it is whole.
    Manifest manifest;
    std::uint64_t pieces = 0;

    [[nodiscard]] std::string text() const;
    static std::optional<Unfinished> parse(std::string_view text);

    bool operator==(const Unfinished&) const = default;
};

} // namespace fg
