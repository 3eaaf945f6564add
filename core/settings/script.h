#pragma once

#include "core/measure/packing.h"
#include "core/measure/quantity.h"

// A script is what one node replays of a trace. It is the number of its strands, and for each of those how many files
// it holds open at most, how many steps it has, and those steps as one text. A strand is a rank, or one of a rank's
// threads: its steps are sent in their order.
namespace fg {

inline constexpr std::uint64_t mostStrands = 4096;
inline constexpr std::uint64_t mostHeldFiles = 256;
/// A trace's larger requests are sent in parts.
inline constexpr std::uint64_t largestStep = 64 * mib;
inline constexpr std::uint64_t furthestOffset = 128 * tib;
inline constexpr std::chrono::microseconds longestTrace = 168h;
inline constexpr std::uint64_t largestScript = gib;
inline constexpr std::uint64_t newFilesPerFolder = 1000;

/// The opens are only in scripts. The first two are of a dataset's file, and Create is of one in the run's scratch.
enum class StepAction : std::uint8_t { Read, Write, Sync, Close, Open, OpenForWriting, Create };

struct ScriptStep {
    StepAction action = StepAction::Read;
    /// In a trace, the number of the file. In a script, which of its strand's open files.
    std::uint32_t file = 0;
    /// Of an open: the number of the file.
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
    /// From the start of the trace. It never falls.
    std::chrono::microseconds at{};

    [[nodiscard]] bool movesData() const { return action <= StepAction::Write; }
    [[nodiscard]] bool opens() const { return action >= StepAction::Open; }
    bool operator==(const ScriptStep&) const = default;
};

/// Packs or unpacks a run of steps, each as its difference from the one before.
class StepCoder {
public:
    void pack(const ScriptStep& step, Packer& packer);
    /// Throws Error for what pack() could not have made.
    const ScriptStep& unpack(Unpacker& unpacker);

private:
    ScriptStep last_;
};

} // namespace fg
