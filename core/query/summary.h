#pragma once

#include "core/query/snapshot.h"
#include "core/query/viewpoint.h"
#include "core/query/views.h"

namespace fg {

// A comparison's words and cards, without its plots.

CompareView summarise(const Snapshot& snapshot, const MatchedSet& set, std::span<const Standing> standings,
                      std::span<const Metric> metrics, const std::optional<std::string>& baseline);
/// With their differences, and no verdict.
CompareView summariseUnmatched(const Snapshot& snapshot, std::span<const Standing> standings,
                               std::span<const Metric> metrics);

/// What stands before a finding: "Simulated, from 0:04 to 0:10 only: ". Empty when nothing limits it.
std::string limitsOn(std::span<const Standing> standings, const std::string& limit = {});

/// The lens's baseline as the snapshot calls it, if it has complete runs here.
std::optional<std::string> baselineFor(std::span<const Standing> standings, const Snapshot& snapshot, const Lens& lens);
/// Null unless there are two candidates to compare.
const Standing* baselineToShow(std::span<const Standing> standings, const std::optional<std::string>& name);

/// Takes paths and servers out of the view's sentences, and candidates' names out of people's notes.
void hidePlaces(CompareView& view, const Disguise& disguise);

} // namespace fg
