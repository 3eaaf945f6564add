#include "core/decision/topics.h"

namespace fg {

Topic acceptanceTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
