#pragma once

#include "core/decision/grounds.h"

namespace fg {

/// Labels what is simulated, once where it is everything and otherwise by candidate.
class Origins : Immovable {
public:
    explicit Origins(const Grounds& basis);

    /// Where all is simulated a table's title says so, and otherwise each simulated candidate's cell.
    [[nodiscard]] doc::Cell candidateCell(const std::string& name) const;
    [[nodiscard]] doc::Column candidateColumn(const std::string& name, doc::Column::Kind kind) const;
    [[nodiscard]] std::string titled(const std::string& title) const;
    /// A finding, after "Simulated: " if any of the runs is.
    [[nodiscard]] doc::Text lead(const std::string& finding) const;

    const Grounds& grounds;
    const Snapshot& snapshot;
    std::vector<std::string> simulated;
    bool allSimulated = false;
};

} // namespace fg
