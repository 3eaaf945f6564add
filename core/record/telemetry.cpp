#include "core/record/telemetry.h"

#include <algorithm>

namespace fg {
namespace {

template <class Entry>
std::span<const Entry> entriesNamed(const std::vector<Entry>& entries, std::string_view name)
{
    return std::ranges::equal_range(entries, name, {},
                                    [](const Entry& entry) { return std::string_view(entry.signal.name); });
}

template <class Entry>
const Entry* entryOf(std::span<const Entry> entries, std::string_view subject)
{
    const auto found =
        std::ranges::find_if(entries, [&](const Entry& entry) { return entry.signal.subject == subject; });
    return found == entries.end() ? nullptr : &*found;
}

} // namespace

std::span<const Gist> NodeGists::named(std::string_view name) const
{
    return entriesNamed(gists, name);
}

const Gist* NodeGists::find(std::string_view name, std::string_view subject) const
{
    return entryOf(named(name), subject);
}

const NodeGists* RunGists::of(std::string_view host) const
{
    const auto found = std::ranges::find_if(nodes, [&](const NodeGists& each) { return each.node.host == host; });
    return found == nodes.end() ? nullptr : &*found;
}

std::span<const Track> NodeTracks::named(std::string_view name) const
{
    return entriesNamed(tracks, name);
}

const Track* NodeTracks::find(std::string_view name, std::string_view subject) const
{
    return entryOf(named(name), subject);
}

} // namespace fg
