#include "core/plan/trace_script.h"

#include "core/plan/trace_layout.h"
#include "core/settings/open_files.h"

#include <algorithm>

namespace fg {
namespace {

/// Over all strands of a node, unless they are very many. Each takes a slot, and with the thread pool a thread.
constexpr std::uint64_t usualHeldFiles = 2048;

/// Turns a strand's requests into steps on the node's files. A file is opened before its first use and closed after its
/// last.
class StrandWriter {
public:
    StrandWriter(const TraceLayout& layout, std::uint64_t mostHeld, bool direct)
        : layout_(layout), mostHeld_(mostHeld), direct_(direct)
    {
    }

    void write(const StepList& strand, Packer& script)
    {
        strand.forEach([this](const ScriptStep& step) {
            if (step.action != StepAction::Close) {
                ++uses_[step.file].left;
            }
        });
        strand.forEach([this](const ScriptStep& step) { take(step); });
        script.number(held_.size());
        script.number(count_);
        script.text(steps_.bytes());
    }

private:
    struct Use {
        std::uint64_t left = 0;
        std::optional<std::uint32_t> handle;
    };
    struct Held {
        /// Null while the handle is free.
        Use* use = nullptr;
        /// Counted in steps.
        std::uint64_t lastUsed = 0;
    };

    void take(const ScriptStep& step)
    {
        Use& use = uses_[step.file];
        if (step.action == StepAction::Close) {
            close(use);
            return;
        }
        const TraceLayout::File& file = *layout_.find(step.file);
        const std::uint32_t handle = use.handle ? *use.handle : open(use, file);
        at_ = step.at;
        if (step.movesData()) {
            transfer(step, file, handle);
        } else {
            add({.action = StepAction::Sync, .file = handle});
        }
        held_[handle].lastUsed = count_;
        if (--use.left == 0) {
            close(use);
        }
    }

    void transfer(const ScriptStep& step, const TraceLayout::File& file, std::uint32_t handle)
    {
        std::uint64_t unit = step.action == StepAction::Write && file.isRead ? checkedStepUnit : 1;
        unit = direct_ ? directStepUnit : unit;
        const std::uint64_t offset = layout_.offsetOf(step, file);
        const std::uint64_t end = roundUp(offset + step.length, unit);
        for (std::uint64_t from = offset / unit * unit; from < end; from += largestStep) {
            add({step.action, handle, from, static_cast<std::uint32_t>(std::min(end - from, largestStep))});
        }
    }

    std::uint32_t open(Use& use, const TraceLayout::File& file)
    {
        auto held = std::ranges::min_element(held_, {}, &Held::lastUsed);
        if (held == held_.end() || (held->use != nullptr && held_.size() < mostHeld_)) {
            held = held_.insert(held_.end(), Held{});
        } else if (held->use != nullptr) {
            close(*held->use);
        }
        held->use = &use;
        use.handle = static_cast<std::uint32_t>(held - held_.begin());
        const StepAction inDataset = file.isWritten ? StepAction::OpenForWriting : StepAction::Open;
        add({file.isRead ? inDataset : StepAction::Create, *use.handle, file.number});
        return *use.handle;
    }

    void close(Use& use)
    {
        if (use.handle) {
            add({.action = StepAction::Close, .file = *use.handle});
            held_[*use.handle] = {};
            use.handle.reset();
        }
    }

    void add(ScriptStep step)
    {
        step.at = at_;
        coder_.pack(step, steps_);
        ++count_;
    }

    const TraceLayout& layout_;
    std::uint64_t mostHeld_;
    bool direct_;
    std::unordered_map<std::uint32_t, Use> uses_;
    std::vector<Held> held_;
    std::chrono::microseconds at_{};
    StepCoder coder_;
    Packer steps_;
    std::uint64_t count_ = 0;
};

} // namespace

std::string scriptFor(const IoTrace& trace, std::size_t node, std::size_t nodes, const TraceFacts& room, bool direct)
{
    const TraceLayout layout = layoutOn(trace, node, nodes, room);
    std::vector<const StepList*> strands;
    for (const std::vector<StepList>& rank : ranksOn(trace, node, nodes)) {
        std::ranges::transform(rank, std::back_inserter(strands), [](const StepList& strand) { return &strand; });
    }
    const std::uint64_t mostHeld = std::clamp<std::uint64_t>(usualHeldFiles / strands.size(), 2, mostHeldFiles);
    Packer script;
    script.number(strands.size());
    for (const StepList* strand : strands) {
        StrandWriter(layout, mostHeld, direct).write(*strand, script);
    }
    return script.bytes();
}

} // namespace fg
