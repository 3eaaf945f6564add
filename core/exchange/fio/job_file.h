#pragma once

#include "core/exchange/conversion.h"

namespace fg {

struct FioSection {
    std::string name;
    /// The global ones that came before it, and then its own, as they are written.
    std::vector<FioOption> options;
};

struct FioJobFile {
    std::vector<FioSection> jobs;
    /// Sentences: which lines were passed over.
    std::vector<std::string> notes;
};

/// A job file, or a command line with the options in it.
bool isFioJobFile(const SourceFile& source);
/// It has at least one job. Throws BadInput.
FioJobFile readFioJobFile(const SourceFile& source);

/// A workload for each job, and a mix for those that run together. Throws BadInput.
Conversion convertFioJobs(const SourceFile& source, const JobVariables& variables);

} // namespace fg
