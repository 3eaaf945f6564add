#pragma once

#include "core/settings/workload_settings.h"

// What the words in a vendor's sheet mean.
namespace fg::tools {

struct ClaimHeading {
    std::string text;
    /// A key of [[claim]]; or "metric", "value", "unit", "vendor", "product" or "conditions"; or empty if it is none.
    std::string key;
    /// As written: "GB/s", "us", "KiB", or "k" for thousands of IOPS.
    std::string unit;
    /// What a figure's heading says of its test: "4K random read IOPS".
    SettingTexts conditions;
    /// As `statisticIn`.
    std::string statistic;
    /// Of a mix that gives the share of writes, or gives it first.
    bool leadsWithWrites = false;

    explicit ClaimHeading(std::string_view heading);
    [[nodiscard]] bool isFigure() const { return key == "iops" || key == "throughput" || key == "latency"; }
    [[nodiscard]] bool isCondition() const;
};

/// The pattern, read_percent, block_size and queue_depth in words like "4K random 70/30, QD32".
SettingTexts conditionsIn(std::string_view text, bool leadsWithWrites = false);
/// One of a claim's statistics, "other" for one that it cannot have, such as p90, or empty.
std::string statisticIn(std::string_view text);
/// "us" for "microseconds". Empty if it is no unit of time.
std::string timeUnitOf(std::string_view word);

} // namespace fg::tools
