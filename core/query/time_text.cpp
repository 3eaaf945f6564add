#include "core/query/time_text.h"

#include "core/measure/units.h"

#include <cmath>

namespace fg {
namespace {

std::string inTwoUnits(std::int64_t count, const std::string& large, const std::string& small)
{
    const std::string rest = std::to_string(count % 60) + " " + small;
    return count < 60 ? rest : std::to_string(count / 60) + " " + large + (count % 60 == 0 ? "" : " " + rest);
}

} // namespace

std::string momentText(double seconds)
{
    const long long thousandths = std::llround(seconds * 1000);
    return formatClock(std::chrono::seconds(thousandths / 1000)) + spellThousandths(thousandths % 1000).substr(1);
}

std::string stretchText(Band time)
{
    return momentText(time.from) + " to " + momentText(time.to);
}

std::string timeText(Duration time)
{
    return time < 10min ? inTwoUnits(std::chrono::ceil<std::chrono::seconds>(time).count(), "min", "s")
                        : inTwoUnits(std::chrono::ceil<std::chrono::minutes>(time).count(), "h", "min");
}

} // namespace fg
