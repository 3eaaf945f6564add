#include "core/settings/script.h"

#include "core/measure/error.h"

namespace fg {
namespace {

// A step's first number has its action, and a bit for each number that follows.
constexpr std::uint64_t actionBits = 7;
constexpr std::uint64_t hasOffset = 8;
constexpr std::uint64_t inPages = 16;
constexpr std::uint64_t hasLength = 32;
constexpr std::uint64_t hasTime = 64;
constexpr std::uint64_t hasFile = 128;

constexpr std::uint64_t page = 4 * kib;

} // namespace

void StepCoder::pack(const ScriptStep& step, Packer& packer)
{
    const bool jumps = step.offset != last_.offset + last_.length;
    const bool isWhole = jumps && step.offset % page == 0;
    packer.number(static_cast<std::uint64_t>(step.action) | (jumps ? hasOffset : 0) | (isWhole ? inPages : 0) |
                  (step.length != last_.length ? hasLength : 0) | (step.at != last_.at ? hasTime : 0) |
                  (step.file != last_.file ? hasFile : 0));
    if (jumps) {
        packer.number(isWhole ? step.offset / page : step.offset);
    }
    if (step.length != last_.length) {
        packer.number(step.length);
    }
    if (step.at != last_.at) {
        packer.number(static_cast<std::uint64_t>((step.at - last_.at).count()));
    }
    if (step.file != last_.file) {
        packer.number(step.file);
    }
    last_ = step;
}

const ScriptStep& StepCoder::unpack(Unpacker& unpacker)
{
    const std::uint64_t head = unpacker.number(255);
    last_.action = static_cast<StepAction>(head & actionBits);
    if (last_.action > StepAction::Create) {
        throw Error("a step is of an unknown kind");
    }
    last_.offset += last_.length;
    if ((head & hasOffset) != 0) {
        const std::uint64_t unit = (head & inPages) != 0 ? page : 1;
        last_.offset = unpacker.number(furthestOffset / unit) * unit;
    }
    if ((head & hasLength) != 0) {
        last_.length = static_cast<std::uint32_t>(unpacker.number(UINT32_MAX));
    }
    if ((head & hasTime) != 0) {
        last_.at +=
            std::chrono::microseconds(unpacker.number(static_cast<std::uint64_t>((longestTrace - last_.at).count())));
    }
    if ((head & hasFile) != 0) {
        last_.file = static_cast<std::uint32_t>(unpacker.number(UINT32_MAX));
    }
    return last_;
}

} // namespace fg
