#pragma once

#include "core/decision/topics.h"
#include "core/report/material.h"

// One file each. A section without blocks is not printed, and its gaps say why.
namespace fg {

Topic matchSection(const Material& material);
Topic resultsSection(const Material& material);
Topic checkpointsSection(const Material& material);
Topic interferenceSection(const Material& material);
Topic causesSection(const Material& material);
Topic alertsSection(const Material& material);
Topic telemetrySection(const Material& material);
Topic figuresSection(const Material& material);
Topic signaturesSection(const Material& material);
Topic methodSection(const Material& material);
Topic runsSection(const Material& material);
Topic digestsSection(const Material& material);
Topic rerunSection(const Material& material);

/// A section as far as it is known before the report is put together.
struct Part {
    std::string_view name;
    std::string_view title;
    /// Empty when it is not printed.
    std::string number;
    bool leftOut = false;
    Topic topic;
};
const Part& partNamed(std::span<const Part> parts, std::string_view name);

// These two speak of all the others.
doc::Blocks summarySection(const Material& material, std::span<const Part> parts);
doc::Blocks untestedSection(const Material& material, std::span<const Part> parts);

/// "training at rack", wherever a candidate has only one complete run.
std::vector<std::string> singleRepeats(const Material& material);
/// Whether the user's decision is too long for the first page, which then has only its beginning.
bool decisionIsLong(const Material& material);

std::vector<doc::Table> dataTables(const Material& material);

} // namespace fg
