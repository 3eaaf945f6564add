#pragma once

#include "core/exchange/fio/job_settings.h"
#include "core/exchange/source_file.h"
#include "core/record/document.h"

#include <functional>
#include <optional>

namespace fg {

inline constexpr Bytes largestConvertible{mib};

/// One [[workload]] table.
struct ConvertedWorkload {
    std::string name;
    /// Empty for a mix.
    std::string kind;
    SettingTexts settings;
    /// Of a mix: the names of workloads before it.
    std::vector<std::string> mix;
    std::vector<LeftOption> leftOut;
    /// Sentences.
    std::vector<std::string> notes;
};

/// Another tool's description of a load, as workloads.
struct Conversion {
    /// "a fio job file".
    std::string from;
    /// At least one. Their names differ.
    std::vector<ConvertedWorkload> workloads;
    /// Sentences about the whole file.
    std::vector<std::string> notes;
};

/// The value of a job file's variable, or none.
using JobVariables = std::function<std::optional<std::string>(const std::string& name)>;

/// Whether it is a fio job or a DLIO workload, by its content. It is quick, and throws nothing.
bool isConvertible(const SourceFile& source);
/// Runs nothing, and opens no file that the source names. Throws BadInput.
Conversion convertSource(const SourceFile& source, const JobVariables& variables = {});

/// The keys and comments of its table, without the header.
std::vector<std::string> linesOf(const ConvertedWorkload& workload);
/// TOML that a plan accepts as it is. Comments give the notes, and every option that was not carried over.
std::string tablesOf(const Conversion& conversion);
/// The notes, and the options that were not carried over.
doc::Blocks blocksOf(const Conversion& conversion);
/// "Converted a fio job file to 3 workloads. Not carried over: filename, verify."
std::string describe(const Conversion& conversion);

} // namespace fg
