#include "core/store/telemetry.h"

namespace fg {

struct TelemetryWriter::State {};
TelemetryWriter::TelemetryWriter(StoreWriter&, std::span<const WatchedNode>, Duration) {}
TelemetryWriter::~TelemetryWriter() = default;
void TelemetryWriter::describe(std::size_t, const NodeProfile&) {}
void TelemetryWriter::add(std::size_t, const Beat&) {}
void TelemetryWriter::setOrigin(RunTime) {}
void TelemetryWriter::finish(Duration) {}

TelemetryReader::TelemetryReader(const StoreReader& store, RunId run) : store_(store), run_(run) {}
std::vector<WatchedNode> TelemetryReader::nodes() const
{
    return {};
}
Duration TelemetryReader::every() const
{
    return 1s;
}
NodeProfile TelemetryReader::profile(std::size_t) const
{
    return {};
}
std::shared_ptr<const RunGists> TelemetryReader::gists() const
{
    return {};
}
NodeTracks TelemetryReader::tracks(std::size_t, RunTime, RunTime, std::size_t) const
{
    return {};
}
std::optional<RunTime> TelemetryReader::reached(std::size_t) const
{
    return {};
}

} // namespace fg
