#include "workloads/script_check.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

void require(bool holds, const char* otherwise)
{
    if (!holds) {
        throw Error(otherwise);
    }
}

void checkTransfer(const ScriptStep& step, StepAction opened, const TraceFacts& room, bool direct)
{
    const bool isNew = opened == StepAction::Create;
    const bool reads = step.action == StepAction::Read;
    require(reads ? !isNew : opened != StepAction::Open, "a file is not open for its request");
    require((reads ? room.reads : room.writes) > 0, "a request is of a kind that the trace does not have");
    require(step.length > 0 && step.length <= std::min(room.largestRequest, largestStep),
            "a request does not fit its buffer");
    require(step.offset + step.length <= (isNew ? room.newBytes : room.datasetFileSize),
            "a request lies outside its file");
    const std::uint64_t unit = reads || isNew ? 1 : checkedStepUnit;
    require((step.offset | step.length) % (direct ? directStepUnit : unit) == 0, "a request is not aligned");
}

void checkSteps(ScriptStrand& strand, const TraceFacts& room, bool direct)
{
    // How each handle was opened.
    std::vector<StepAction> handles(strand.handles, StepAction::Close);
    Unpacker unpacker(strand.steps);
    StepCoder coder;
    for (std::uint64_t left = strand.count; left > 0; --left) {
        const ScriptStep& step = coder.unpack(unpacker);
        require(step.file < handles.size() && (handles[step.file] == StepAction::Close) == step.opens(),
                "a file is opened twice, or not at all");
        if (step.movesData()) {
            checkTransfer(step, handles[step.file], room, direct);
            ++(step.action == StepAction::Read ? strand.reads : strand.writes);
        } else if (step.action != StepAction::Sync) {
            const std::uint64_t files = step.action == StepAction::Create ? room.newFiles : room.datasetFiles;
            require(!step.opens() || step.offset < files, "a file is not one of the run's");
            handles[step.file] = step.action;
            strand.opensForWriting = strand.opensForWriting || step.action == StepAction::OpenForWriting;
        }
    }
    unpacker.expectEnd();
    require(std::ranges::all_of(handles, [](StepAction each) { return each == StepAction::Close; }),
            "a file is left open");
    require(strand.reads + strand.writes > 0, "a rank has no requests");
}

} // namespace

std::vector<ScriptStrand> checkedStrands(std::string_view script, const TraceFacts& room, bool direct)
{
    try {
        Unpacker unpacker(script);
        std::vector<ScriptStrand> strands(unpacker.number(std::min(room.strands, mostStrands)));
        std::uint64_t handles = 0;
        for (ScriptStrand& strand : strands) {
            strand.handles = static_cast<std::uint32_t>(unpacker.number(mostHeldFiles));
            strand.count = unpacker.number(largestScript);
            strand.steps = unpacker.text(largestScript);
            checkSteps(strand, room, direct);
            handles += strand.handles;
        }
        unpacker.expectEnd();
        require(handles > 0 && handles <= 2 * mostStrands, "it holds no files, or too many");
        return strands;
    } catch (const Error& error) {
        throw Error(fmt::format("cannot replay the trace as it arrived: {}. Run the plan again.", error.what()));
    }
}

} // namespace fg
