#include "core/remote/launchers.h"

#include "core/measure/error.h"

namespace fg::remote {

Link startByLauncher(const Reach& /*reach*/, const std::string& /*host*/, const LaunchMeans& /*means*/)
{
    throw Error("this launcher is not available. Remove `by` from [reach].");
}

} // namespace fg::remote
