#include "core/decision/cluster_topics.h"

namespace fg {

Topic failureTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
