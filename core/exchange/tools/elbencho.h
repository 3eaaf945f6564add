#pragma once

#include "core/exchange/foreign.h"
#include "core/exchange/source_file.h"

// elbencho writes one result as text, CSV and JSON. Each is read into the same phases, so that they can be joined.
namespace fg::tools {

/// From the least exact to the most.
enum class ElbenchoForm : std::uint8_t { Text, Csv, Json };

using ElbenchoFigures = std::map<std::string, double, std::less<>>;

struct ElbenchoPhase {
    /// "WRITE", "RWMIX30".
    std::string name;
    ElbenchoForm form = ElbenchoForm::Text;
    /// By the CSV's headings in lower case, with bytes for MiB: "threads", "bytes/s [last]", "rwmix read iops [first]",
    /// "io lat us [avg]". It has no heading for "io lat us [p99]", "ios [last]" and "errors [last]".
    ElbenchoFigures figures;
    // These are empty when they are not known.
    std::string label;
    std::string version;
    std::string pathType;
    std::vector<std::string> arguments;
    /// Equal phases of one form are the same one only if this is equal too.
    std::string stamp;
    /// Seconds since 1970.
    std::optional<double> start;
    /// Its table's number, in a text with several and no commands. Otherwise 0.
    std::size_t table = 0;
    RunState state = RunState::Complete;
    std::string error;
    std::vector<std::size_t> sources;

    [[nodiscard]] std::optional<double> figure(std::string_view heading) const;
};

/// One phase of a live CSV.
struct ElbenchoSeries {
    struct Sample {
        double milliseconds = 0;
        /// Since the phase began.
        double bytes = 0;
        std::optional<double> count;
        double iops = 0;
    };

    std::string phase;
    std::string label;
    /// By "read" and "write". Neither is empty.
    std::map<std::string, std::vector<Sample>> samples;
    std::size_t source = 0;

    [[nodiscard]] double milliseconds() const;
    [[nodiscard]] double bytes() const;
    /// Empty if the samples are not evenly spaced.
    [[nodiscard]] std::vector<Interval> ticks() const;
};

// The readers throw BadInput.

bool looksLikeElbenchoText(const SourceFile& file);
/// Errors that belong to no phase are added to `notes`.
std::vector<ElbenchoPhase> readElbenchoText(const SourceFile& file, std::vector<std::string>& notes);
bool looksLikeElbenchoCsv(const SourceFile& file);
std::vector<ElbenchoPhase> readElbenchoCsv(const SourceFile& file);
bool looksLikeElbenchoLive(const SourceFile& file);
/// Only of phases that moved data.
std::vector<ElbenchoSeries> readElbenchoLive(const SourceFile& file);
bool looksLikeElbenchoJson(const SourceFile& file);
std::vector<ElbenchoPhase> readElbenchoJson(const SourceFile& file);

/// By their long names, without dashes.
struct ElbenchoOptions {
    std::map<std::string, std::string, std::less<>> values;
    std::vector<std::string> paths;

    explicit ElbenchoOptions(const std::vector<std::string>& arguments);
    [[nodiscard]] bool has(std::string_view name) const { return values.contains(name); }
    /// Empty if it is not given.
    [[nodiscard]] std::string text(std::string_view name) const;
    /// What the CSV's columns would say, elbencho's defaults included.
    [[nodiscard]] ElbenchoFigures figures() const;
    /// Those that shape the load and have no setting of ours. None holds a secret.
    [[nodiscard]] std::vector<std::string> others() const;
};

/// Whether a phase of this name moves data to or from storage.
bool isDataPhase(std::string_view name);
/// None for a phase that measures no storage, such as SYNC.
std::optional<ForeignRun> runOfPhase(ElbenchoPhase phase);

} // namespace fg::tools
