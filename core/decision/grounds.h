#pragma once

#include "core/analysis/decision/requirement_scope.h"
#include "core/query/snapshot.h"
#include "core/record/document.h"
#include "core/terms/term.h"

namespace fg {

/// Whom a report is for.
struct Audience {
    /// A candidate. Its rivals lose their names, and all that was said or quoted of them is left out.
    std::optional<std::string> vendor;
    bool hideHosts = false;
};

/// What a decision rests on: an evaluation's runs and terms, as far as the audience may know them. For one thread.
class Grounds {
public:
    /// Throws BadInput or Error.
    explicit Grounds(const std::filesystem::path& file, Audience readers = {});

    /// The name, with "(simulated)" beneath it where that holds.
    [[nodiscard]] doc::Cell candidateCell(const std::string& name) const;
    [[nodiscard]] doc::Column candidateColumn(const std::string& name, doc::Column::Kind kind) const;
    [[nodiscard]] bool isSimulated(const std::string& candidate) const;

    std::filesystem::path evaluation;
    Audience audience;
    Snapshot snapshot;
    Terms terms;
    /// These two stand in for the store's, which knows nothing of the audience. So does `snapshot` for `evaluation`.
    std::string title;
    std::vector<RunNote> notes;
    /// Each set's are read once, however often they are asked for.
    StandingsOf standingsIn;
};

} // namespace fg
