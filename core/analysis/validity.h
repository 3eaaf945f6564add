#pragma once

#include "core/analysis/result.h"

namespace fg {

/// How far a run's figures can be taken for the candidate's. An imported run is at best unchecked.
enum class Validity : std::uint8_t { Sound, Doubtful, Invalid, Incomplete, Unchecked };

/// "sound", "doubtful", "invalid", "incomplete", "unchecked".
std::string_view nameOf(Validity validity);

/// All that speaks against one run.
struct Appraisal {
    Validity validity = Validity::Sound;
    /// The codes that make it invalid, or else doubtful.
    std::vector<std::string> deciding;
    /// Those that make it invalid come first.
    std::vector<Caveat> caveats;
};

Appraisal appraise(const Result& result, std::vector<Caveat> caveats);

/// Whether a run with this caveat measured something other than was asked, so that it can prove no requirement, met or
/// missed. `too_few_samples` does that to single metrics, and is not among these.
bool isSerious(std::string_view code, const Run& run);

} // namespace fg
