#pragma once

#include "tests/lab/sshd.h"

#include <vector>

namespace fg::lab {

/// A figure that the simulated appliance was programmed to give, and what four agents measured through real SSH.
/// Tests hold these to bounds that a busy machine keeps; the benchmark holds them to tight ones.
struct Answer {
    double programmed = 0;
    double measured = 0;
};

struct TailAnswers {
    Answer p50Milliseconds;
    Answer p995Milliseconds;
};
struct SlowNodeAnswers {
    Answer p99Milliseconds;
    Answer percentOfReads;
};

/// 2 ms, with 1% of the reads at 50 ms.
TailAnswers measureTail(const Sshd& sshd, int seconds);
/// 40 MB/s for all nodes together.
Answer measureBandwidthCap(const Sshd& sshd, int seconds);
/// Three nodes at 2 ms and one at 22 ms, flat out.
SlowNodeAnswers measureSlowNode(const Sshd& sshd, int seconds);
/// Stall in percent, when the appliance delivers `supply` times what the GPUs demand.
Answer measureStall(const Sshd& sshd, double supply, int seconds);

} // namespace fg::lab
