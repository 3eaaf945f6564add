#pragma once

#include "core/settings/script.h"

#include <vector>

namespace fg {

/// Steps in their order, at a few bytes each. They lie in blocks, so that growing never holds them twice.
class StepList {
public:
    /// Returns the bytes that it took.
    std::size_t add(const ScriptStep& step)
    {
        const std::size_t before = open_.bytes().size();
        coder_.pack(step, open_);
        const std::size_t taken = open_.bytes().size() - before;
        if (++size_ % stepsPerBlock == 0) {
            blocks_.push_back(open_.bytes());
            open_ = {};
        }
        return taken;
    }

    template <class Visit>
    void forEach(Visit visit) const
    {
        StepCoder coder;
        for (std::size_t block = 0; block <= blocks_.size(); ++block) {
            const bool isLast = block == blocks_.size();
            Unpacker unpacker(isLast ? open_.bytes() : blocks_[block]);
            for (std::uint64_t left = isLast ? size_ % stepsPerBlock : stepsPerBlock; left > 0; --left) {
                visit(coder.unpack(unpacker));
            }
        }
    }

private:
    static constexpr std::uint64_t stepsPerBlock = 16384;

    std::vector<std::string> blocks_;
    Packer open_;
    StepCoder coder_;
    std::uint64_t size_ = 0;
};

} // namespace fg
