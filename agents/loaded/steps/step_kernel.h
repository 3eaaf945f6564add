#pragma once

namespace fg {

inline constexpr const char* stepKernelName = "feedgauge_step";

/// One thread counts down the step by the GPU's nanosecond timer. A jump of that timer is time in which another process
/// had the GPU, and counts for at most 100 us, so that a step on a shared GPU takes longer, as real work would. After
/// each millisecond it looks at the word that says to stop.
inline constexpr const char* stepPtx = R"(
.version 6.0
.target sm_50
.address_size 64

.visible .entry feedgauge_step(.param .u64 length, .param .u64 stop)
{
    .reg .pred %yes;
    .reg .b32 %word;
    .reg .b64 %left, %look, %flag, %before, %now, %passed;

    ld.param.u64 %left, [length];
    ld.param.u64 %flag, [stop];
    mov.u64 %look, %left;
    mov.u64 %before, %globaltimer;
COUNT:
    mov.u64 %now, %globaltimer;
    sub.u64 %passed, %now, %before;
    mov.u64 %before, %now;
    min.u64 %passed, %passed, 100000;
    sub.s64 %left, %left, %passed;
    setp.le.s64 %yes, %left, 0;
    @%yes bra DONE;
    setp.gt.s64 %yes, %left, %look;
    @%yes bra COUNT;
    sub.s64 %look, %left, 1000000;
    ld.volatile.u32 %word, [%flag];
    setp.eq.u32 %yes, %word, 0;
    @%yes bra COUNT;
DONE:
    ret;
}
)";

} // namespace fg
