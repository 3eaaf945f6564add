#pragma once

#include "tests/bench/tools.h"

namespace fg::bench {

/// The least that a program can do for the job's random reads with io_uring, on each of `threads`: whole batches into
/// registered buffers, one look at the clock for each, a histogram, and no look at the data.
Reading runBareLoop(const Job& job, const std::filesystem::path& file, int threads = 1);

} // namespace fg::bench
