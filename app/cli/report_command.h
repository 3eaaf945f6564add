#pragma once

#include "app/cli/commands.h"

#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>

namespace fg {

namespace doc {
struct Document;
}

/// The part of a report that takes Qt, which the command line does not link.
struct Printer {
    /// Throws BadInput if a report cannot be saved under that name.
    std::function<void(const std::filesystem::path&)> check;
    std::function<void(const doc::Document&, std::span<const std::filesystem::path>, const std::stop_token&)> save;
};

struct ReportArguments {
    std::vector<std::string> outputs;
    std::optional<std::string> paper;
    bool hideHosts = false;
    std::optional<std::string> vendor;
    std::vector<std::string> without;
};

Exit reportCommand(const std::filesystem::path& evaluation, const ReportArguments& arguments, const Printer& printer);

/// A line for each section that can be left out.
std::string describeSections();

} // namespace fg
