#include "core/decision/topics.h"

namespace fg {

Topic fitTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
