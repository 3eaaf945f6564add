#include "core/decision/topics.h"

namespace fg {

Topic briefTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
