#pragma once

#include "core/exchange/fio/job_settings.h"
#include "core/exchange/source_file.h"
#include "core/measure/histogram.h"

#include <map>
#include <optional>

// What fio printed, the same for its JSON and its text.
namespace fg {

/// In nanoseconds.
struct FioLatency {
    std::optional<double> mean;
    std::optional<double> max;
    std::map<double, double> percentiles;
    Histogram bins;
};

struct FioDirection {
    std::optional<std::uint64_t> count;
    std::optional<std::uint64_t> bytes;
    std::optional<double> iops;
    std::optional<double> bytesPerSecond;
    std::optional<double> seconds;
    FioLatency completion;
    FioLatency total;
};

/// One job or, with `group_reporting`, all of a group on one host.
struct FioJob {
    std::string name;
    /// Only in client/server mode.
    std::string host;
    std::uint64_t group = 0;
    /// Those that it did, of "read", "write", "trim", "fsync", and "mixed" where fio does not tell them apart.
    std::map<std::string, FioDirection, std::less<>> directions;

    std::vector<FioOption> options;
    /// False when they are only the few that fio's text repeats, or none.
    bool hasAllOptions = false;
    /// How many jobs these figures are of. The JSON does not say, but gives the time that they ran, added up.
    std::optional<std::uint64_t> threads;
    std::optional<double> threadSeconds;
    /// Of one of them.
    std::optional<double> depth;

    /// Empty unless it failed.
    std::string error;
    std::optional<std::uint64_t> errorCount;
    /// In seconds since 1970.
    std::optional<double> started;

    /// The value that holds, which is the last.
    [[nodiscard]] std::optional<std::string_view> option(std::string_view wanted) const;
    [[nodiscard]] bool isOn(std::string_view wanted) const;
    /// Of its longest direction; 0 when that is not known.
    [[nodiscard]] double seconds() const;
};

/// One call of fio.
struct FioOutput {
    /// "3.33"; empty when it is not known.
    std::string version;
    std::string form;
    std::size_t line = 0;
    std::vector<FioJob> jobs;
    /// fio's own sum over its clients, and over its groups too.
    std::optional<FioJob> allClients;
    /// 0 when it is not known.
    std::size_t hosts = 1;

    /// When it was printed: as fio spells its local time, and in seconds since 1970.
    std::string localTime;
    std::optional<double> printed;
    std::size_t snapshots = 1;
    /// Why it did not reach its end; empty if it did.
    std::string interruption;
    /// A failure that fio printed beside the results.
    std::string failure;
    std::vector<std::string> doubts;

    /// As fio did before 2.99.
    [[nodiscard]] bool countsMicroseconds() const;
    /// Equal for the text and the JSON of one call.
    [[nodiscard]] std::string outline() const;
    /// Takes in one of the messages that fio prints as it runs. Other lines change nothing.
    void hear(std::string_view message);
    /// Takes the next job, or fio's sum of them.
    void add(FioJob job);
    /// Once all are added: keeps each kind of figure in one place, whatever fio's version and options.
    void settle();
};

inline constexpr std::string_view allClientsName = "All clients";

/// A name from a file, fit for one line of a table.
std::string plainName(std::string_view name);

// These throw BadInput.

bool looksLikeFioJson(std::string_view text);
std::vector<FioOutput> readFioJson(const SourceFile& file);

bool looksLikeFioText(std::string_view text);
/// `notes` is told of calls that printed no results.
std::vector<FioOutput> readFioText(const SourceFile& file, std::vector<std::string>& notes);

} // namespace fg
