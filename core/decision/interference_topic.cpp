#include "core/decision/cluster_topics.h"

namespace fg {

Topic interferenceTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
