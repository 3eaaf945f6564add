#include "core/decision/cluster_topics.h"

namespace fg {

Topic scalingTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
