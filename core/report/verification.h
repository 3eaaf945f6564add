#pragma once

#include "core/report/printed_digests.h"

#include <functional>

namespace fg {

struct VerifiedRun {
    enum class Outcome : std::uint8_t {
        Intact,
        /// A slim copy has too few ticks for more.
        TotalsIntact,
        Changed,
        /// Printed, and not in the file.
        Missing,
        /// In the file, with no digest to hold it against.
        Unchecked,
    };

    Outcome outcome = Outcome::Unchecked;
    /// 0 for one that is missing.
    RunId run = 0;
    std::string uuid;
    std::string label;
    /// As it is now; empty where it cannot be worked out.
    std::string digest;
    /// Why, for people.
    std::string detail;
};

std::string_view nameOf(VerifiedRun::Outcome outcome);

struct Verification {
    std::vector<VerifiedRun> runs;
    /// Nothing has changed or is missing.
    bool passed = false;
    std::string summary;
};

/// Against the printed digests, or without any against those that the file recorded. Throws BadInput, Error or
/// Cancelled.
Verification verify(const std::filesystem::path& evaluation, std::span<const PrintedDigest> printed,
                    const std::stop_token& stop = {}, const std::function<void(double)>& progress = {});

} // namespace fg
