#include "core/decision/topics.h"

namespace fg {

Topic growthTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
