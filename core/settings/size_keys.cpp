#include "core/settings/size_keys.h"

#include "core/measure/text.h"
#include "core/settings/trace.h"

#include <algorithm>
#include <array>

namespace fg {

void SizeKeys::add(const WorkloadSettings& settings)
{
    if (isTrace(settings)) {
        keys_.emplace("each node's share of the trace, with more nodes");
    }
    if (settings.dataset().files == 0) {
        return;
    }
    for (const Setting& setting : settings.kind().settings) {
        constexpr auto names = std::to_array<std::string_view>(
            {"dataset_size", "dataset_files", "size", "vectors", "users", "max_tokens"});
        if (std::ranges::find(names, setting.name) != names.end()) {
            keys_.emplace(setting.name);
        }
    }
}

std::string SizeKeys::text() const
{
    return join(std::vector(keys_.begin(), keys_.end()), " or ");
}

} // namespace fg
