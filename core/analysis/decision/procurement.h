#pragma once

#include "core/record/run.h"
#include "core/terms/term.h"

namespace fg {

/// One thing that was tested, against what is quoted. A blank is empty.
struct BriefPair {
    /// "order_code".
    std::string_view key;
    /// "Order code".
    std::string_view label;
    std::string tested;
    std::string quoted;
    /// Whether `tested` was found by the runs, and not entered.
    bool fromRuns = false;
    /// What the runs found, where something else was entered as tested.
    std::string otherwiseFound;
    /// None while either is blank. Letter case, spaces and punctuation make no difference.
    std::optional<bool> differs;
};

/// An interface's role, or what the DPU does.
struct BriefAnswer {
    std::string_view key;
    std::string_view label;
    std::string text;
    /// False for the image of a DPU that is not there.
    bool applies = true;
};

struct Procurement {
    std::string candidate;
    /// The id of its term, or empty.
    std::string term;
    std::vector<BriefPair> pairs;
    std::vector<BriefAnswer> answers;
    std::string note;
    /// For the vendor. Each blank and each difference is in one of them.
    std::vector<std::string> questions;
};

Procurement procurementOf(const std::string& candidate, const Terms& terms, std::span<const Run> runs);

/// Every value that the fact had on any node in the candidate's complete runs, as a list in words.
std::string factFound(const std::string& candidate, std::span<const Run> runs, std::string_view name);

/// "NFS 4.1 over RDMA" or "NVMe/TCP", from what was mounted. Empty if that is not known.
std::string protocolOf(const RunNode& node);

} // namespace fg
