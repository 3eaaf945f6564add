#pragma once

#include "core/measure/quantity.h"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace fg {

/// What mail servers commonly take is 25 MB.
inline constexpr Bytes slimRoom{24'000'000};

/// Writes a small copy without per-node ticks. Its whole-run figures, for the pool and for each node, are exactly the
/// evaluation's, and it has the ticks in which p99 and stall peak; only those two can make it exceed `room`. Of the
/// pool's ticks and the nodes' roll-ups it keeps what fits.
///
/// Throws BadInput when there is a file at `copy` already. After any failure, or Cancelled, no copy is left.
/// `progress` is told a share from 0 to 1.
void writeSlimCopy(const std::filesystem::path& evaluation, const std::filesystem::path& copy,
                   const std::stop_token& stop = {}, const std::function<void(double)>& progress = {},
                   Bytes room = slimRoom);

} // namespace fg
