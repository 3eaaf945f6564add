#include "core/decision/topics.h"

namespace fg {

Topic costTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
