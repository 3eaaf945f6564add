#include "workloads/strand.h"

#include <cmath>
#include <functional>

namespace fg {
namespace {

/// By StepAction.
constexpr std::array kindsOfSteps{OpKind::Read, OpKind::Write, OpKind::Fsync, OpKind::Close,
                                  OpKind::Open, OpKind::Open,  OpKind::Create};

} // namespace

Strand::Strand(const ScriptStrand& script, const ReplayPace& pace, std::uint32_t depth, std::uint32_t firstSlot,
               std::uint32_t firstHolder)
    : script_(script),
      pace_(pace),
      firstSlot_(firstSlot),
      firstHolder_(firstHolder),
      unpacker_(script.steps),
      left_(script.count),
      opened_(script.handles),
      free_(depth),
      sent_(depth),
      earliest_(pace.start),
      lastCompletion_(pace.start)
{
    for (std::uint32_t slot = 0; slot < depth; ++slot) {
        free_[slot] = {pace.start, slot};
    }
    fetch();
}

void Strand::fetch()
{
    if (left_ == 0 && !pace_.loops) {
        due_ = never;
        return;
    }
    if (left_ == 0) {
        unpacker_ = Unpacker(script_.steps);
        coder_ = {};
        left_ = script_.count;
        pace_.start += pace_.period;
    }
    --left_;
    next_ = coder_.unpack(unpacker_);
    due_ = pace_.start + Duration(std::llround(static_cast<double>(next_.at.count()) * pace_.nanoseconds));
}

std::uint32_t Strand::slotOf(std::uint32_t handle) const
{
    const auto depth = static_cast<std::uint32_t>(sent_.size());
    return handle < depth ? firstSlot_ + handle : firstHolder_ + handle - depth;
}

void Strand::complete(const Completion& completion)
{
    --inFlight_;
    if (isAlone_) {
        isAlone_ = false;
        earliest_ += completion.took;
        return;
    }
    const std::uint32_t slot = completion.slot - firstSlot_;
    free_.emplace_back(sent_[slot] + completion.took, slot);
    lastCompletion_ = std::max(lastCompletion_, free_.back().first);
    std::ranges::push_heap(free_, std::greater());
}

void Strand::send(RunTime now, Actions& actions)
{
    for (; due_ != never && !isHeld() && (!pace_.isRecorded || due_ <= now); fetch()) {
        Operation& operation = actions.operations.emplace_back();
        describe(operation);
        ++inFlight_;
        earliest_ = std::max(earliest_, due_);
        if (next_.movesData()) {
            std::ranges::pop_heap(free_, std::greater());
            const auto [freeAt, slot] = free_.back();
            free_.pop_back();
            operation.slot = firstSlot_ + slot;
            earliest_ = sent_[slot] = std::max(earliest_, freeAt);
        } else {
            isAlone_ = true;
            earliest_ = std::max(earliest_, lastCompletion_);
        }
        // Opens and closes have no times of their own.
        if (pace_.isRecorded && next_.action <= StepAction::Sync) {
            operation.due = due_;
            operation.heldUp = earliest_ - due_;
        }
    }
}

void Strand::describe(Operation& operation)
{
    if (next_.opens()) {
        opened_[next_.file] = next_;
    }
    const ScriptStep& open = opened_[next_.file];
    operation.kind = kindsOfSteps[static_cast<std::size_t>(next_.action)];
    operation.slot = slotOf(next_.file);
    operation.file = open.offset;
    operation.forWriting = next_.action == StepAction::OpenForWriting;
    if (open.action == StepAction::Create) {
        operation.area = Area::Own;
        operation.folder = static_cast<std::uint16_t>(open.offset / newFilesPerFolder);
    }
    if (next_.movesData()) {
        operation.fileOfSlot = static_cast<std::uint16_t>(operation.slot);
        operation.offset = next_.offset;
        operation.length = next_.length;
    }
}

} // namespace fg
