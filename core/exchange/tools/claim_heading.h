#pragma once

#include "core/settings/workload_settings.h"

namespace fg::tools {

/// What a heading of a sheet of claims says of the cells that belong to it.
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

} // namespace fg::tools
