#pragma once

#include "agents/loaded/nvidia/cufile_api.h"
#include "core/measure/error.h"

#include <optional>
#include <string>

namespace fg::cufile {

struct Library {
    Api api;
    /// "1.17". Empty if it is too old to tell.
    std::string version;
    bool standsIn = false;
};

/// Loads it and opens its driver at the first call, for as long as the agent lives, which must not fork afterwards.
/// The thread must have entered a GPU. The Error says what the node lacks.
const Library& library();

/// "cannot ACTION: CAUSE. ADVICE"
Error errorOf(unsigned code, std::string_view action);

/// Of the whole process, so far.
struct Transfers {
    std::uint64_t direct = 0;
    std::uint64_t posix = 0;
};

/// None if this cuFile keeps no statistics.
std::optional<Transfers> transfersSoFar();

} // namespace fg::cufile
