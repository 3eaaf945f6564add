#pragma once

#include "core/query/replacer.h"
#include "core/store/telemetry.h"

namespace fg {

/// How much of a run's telemetry its readers may not know.
enum class Secrecy : std::uint8_t {
    None,
    /// What people have named: servers, mounts, subsystems, endpoints. Any run may have seen those of any candidate.
    Names,
    /// Also what kind of storage it is.
    Storage,
};

/// The fact by which a run in memory carries its secrecy to wherever its telemetry is read. It is never stored.
inline constexpr const char* secrecyFact = "secrecy";
void setSecrecy(Run& run, Secrecy secrecy);
Secrecy secrecyOf(const Run& run);

/// A run's telemetry as its readers may know it, so that what is worded from it is safe. The run's own nodes have the
/// names that they have in `run`, which is as splitMixes() gives it. Otherwise it is a TelemetryReader.
class RunTelemetry {
public:
    RunTelemetry(const StoreReader& store, const Run& run);

    [[nodiscard]] const std::vector<WatchedNode>& nodes() const { return nodes_; }
    [[nodiscard]] std::optional<std::size_t> placeOf(std::string_view host) const;
    [[nodiscard]] Duration every() const { return reader_.every(); }
    [[nodiscard]] NodeProfile profile(std::size_t node) const;
    [[nodiscard]] std::shared_ptr<const RunGists> gists() const;
    [[nodiscard]] NodeTracks tracks(std::size_t node, RunTime from, RunTime to, std::size_t mostValues = 2000) const;
    [[nodiscard]] std::optional<RunTime> reached(std::size_t node) const { return reader_.reached(node); }

    /// Makes any sentence about it safe, even one that was worded from the stored names.
    [[nodiscard]] std::string words(std::string_view text) const { return replace_(text); }

private:
    void renameNodes(const StoreReader& store, const Run& run);
    void renameSubjects();
    void hide(std::string_view name, std::string_view with);
    [[nodiscard]] std::string subject(const std::string& stored) const;
    [[nodiscard]] Facts shownFacts(const Facts& stored) const;
    template <class Entry>
    void cover(std::vector<Entry>& entries) const;

    TelemetryReader reader_;
    Secrecy secrecy_;
    std::vector<WatchedNode> nodes_;
    std::map<std::string, std::string> subjects_;
    Replacer replace_;
};

} // namespace fg
