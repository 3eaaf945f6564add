#include "core/decision/topics.h"

#include "core/decision/imported_topic.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>

namespace fg {

std::span<const TopicKind> topicKinds()
{
    static constexpr std::array kinds{
        TopicKind{"requirements", "Requirements", requirementsTopic},
        TopicKind{"claims", "Claims", claimsTopic},
        TopicKind{"cost", "Cost", costTopic},
        TopicKind{"growth", "Growth", growthTopic},
        TopicKind{"fit", "Fit", fitTopic},
        TopicKind{"brief", "Procurement brief", briefTopic},
        TopicKind{"network", "Network brief", networkTopic},
        TopicKind{"acceptance", "Acceptance test", acceptanceTopic},
        TopicKind{"imported", "Imported results", importedTopic},
    };
    return kinds;
}

const TopicKind& topicNamed(std::string_view name)
{
    std::vector<std::string> names;
    for (const TopicKind& kind : topicKinds()) {
        if (kind.name == lowerCase(trim(name))) {
            return kind;
        }
        names.emplace_back(kind.name);
    }
    throw BadInput(fmt::format("{} is not a topic. Use one of: {}.", quote(name), join(names, ", ")));
}

} // namespace fg
