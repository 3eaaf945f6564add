#pragma once

#include "core/decision/grounds.h"
#include "core/terms/sections.h"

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

/// Safe on any thread. Throws BadInput, Error or Cancelled.
doc::Document composeReport(const std::filesystem::path& evaluation, const ReportOptions& options,
                            const std::stop_token& stop = {});

} // namespace fg
