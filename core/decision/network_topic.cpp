#include "core/decision/topics.h"

namespace fg {

Topic networkTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
