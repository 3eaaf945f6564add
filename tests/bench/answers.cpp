#include "tests/bench/bench.h"
#include "tests/lab/known_answers.h"

#include <fmt/core.h>

#include <cmath>

namespace fg::bench {

void knownAnswers(Scorecard& scorecard)
{
    const auto within = [&](std::string_view what, lab::Answer answer, double tolerance, std::string_view unit) {
        scorecard.add(what, fmt::format("{:.2f}{}", answer.measured, unit),
                      fmt::format("{:.3g} ± {:.2g}{}", answer.programmed, tolerance, unit),
                      std::abs(answer.measured - answer.programmed) <= tolerance);
    };
    const lab::Sshd sshd;
    const lab::TailAnswers tail = lab::measureTail(sshd, 10);
    within("p50 of a programmed latency", tail.p50Milliseconds, 0.5, " ms");
    within("p99.5 with a planted 1% tail", tail.p995Milliseconds, 1.5, " ms");
    const lab::Answer cap = lab::measureBandwidthCap(sshd, 10);
    within("throughput under a shared cap", cap, 0.03 * cap.programmed, " MB/s");
    const lab::SlowNodeAnswers slow = lab::measureSlowNode(sshd, 10);
    within("the one slow node's share of the reads", slow.percentOfReads, 0.5, "%");
    within("pooled p99 with that node", slow.p99Milliseconds, 1, " ms");
    within("stall when storage delivers half of the demand", lab::measureStall(sshd, 0.5, 10), 3, "%");
    within("stall when it could deliver four times the demand", lab::measureStall(sshd, 4, 10), 1, "%");
}

} // namespace fg::bench
