#pragma once

#include "core/record/telemetry.h"

// Lists are kept as JSON, a row for each node: that takes a fraction of the room and the time of a row for each entry,
// and plain SQL can still take it apart. The readers know only the forms that the writers give, and throw Error.
namespace fg {

using PairIds = std::vector<std::int64_t>;

std::string textOfIds(const PairIds& ids);
PairIds idsInText(std::string_view text, std::size_t most);

/// In the order of the node's signals, whose names are left out. One that covers no time is absent. `covered` is the
/// time that most of them cover, which is not repeated.
std::string textOfGists(std::span<const Gist> gists, Duration covered);
std::vector<Gist> gistsInText(std::string_view text, Duration covered, std::size_t most);

} // namespace fg
