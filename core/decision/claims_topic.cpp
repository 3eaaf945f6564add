#include "core/decision/topics.h"

namespace fg {

Topic claimsTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
