#include "core/decision/cluster_topics.h"
#include "core/report/sections.h"

namespace fg {

Topic interferenceSection(const Material& material)
{
    return interferenceTopic(material.grounds);
}

} // namespace fg
