#pragma once

#include "core/decision/grounds.h"

#include <stop_token>

namespace fg {

struct ReportOptions {
    Audience audience;
    /// None for what the evaluation's [report] says.
    std::optional<bool> letterPaper;
    /// Names of sections, besides those that it leaves out.
    std::vector<std::string> without;
    /// "2026-03-21". Empty for today.
    std::string date;
};

struct SectionName {
    std::string_view name;
    std::string_view title;
    /// False for those without which a report would mislead.
    bool optional = true;
};
/// In their order.
std::vector<SectionName> reportSections();

/// Safe on any thread. Throws BadInput, Error or Cancelled.
doc::Document composeReport(const std::filesystem::path& evaluation, const ReportOptions& options,
                            const std::stop_token& stop = {});

} // namespace fg
