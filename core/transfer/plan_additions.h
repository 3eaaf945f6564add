#pragma once

#include "core/record/document.h"

#include <filesystem>
#include <functional>
#include <map>
#include <stop_token>

namespace fg {

/// The workloads that fio jobs, DLIO workloads and I/O traces stand for, on their way into a plan.
struct PlanAdditions {
    struct Table {
        std::string name;
        /// Of a mix: the names of tables of the same source.
        std::vector<std::string> mix;
        /// Of a [[workload]], without its header.
        std::vector<std::string> lines;
    };
    struct Source {
        std::filesystem::path file;
        /// None if it was refused.
        std::vector<Table> tables;
        /// What it holds and what was not carried over, or why it was refused.
        doc::Blocks findings;
    };
    std::vector<Source> sources;
    /// Those that the job files use, set or not.
    std::vector<std::string> variables;
};

struct AdditionRequest {
    std::vector<std::filesystem::path> files;
    /// A trace is named as seen from there, or in full if this is empty.
    std::filesystem::path planFolder;
    /// For the job files. An empty value sets none.
    std::map<std::string, std::string> variables;
};

/// Runs nothing. Throws Cancelled.
PlanAdditions readAdditions(const AdditionRequest& request, const std::stop_token& stop,
                            const std::function<void(double)>& progress);
/// Each file's findings, and then the tables as TOML.
doc::Blocks blocksOf(const PlanAdditions& additions);

struct ExtendedPlan {
    std::string text;
    /// The place of the first of the additions among its workloads.
    std::size_t firstWorkload = 0;
};

/// A workload that the plan has already is not added again. One whose name is taken gets a number. Throws BadInput for
/// text that is not TOML.
ExtendedPlan withAdditions(std::string_view plan, const PlanAdditions& additions);

} // namespace fg
