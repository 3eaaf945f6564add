#include "core/decision/topics.h"

namespace fg {

Topic requirementsTopic(const Grounds& /*grounds*/)
{
    return {};
}

} // namespace fg
