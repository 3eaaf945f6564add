#include "core/measure/random.h"
#include "core/settings/workload_settings.h"

#include <algorithm>
#include <cmath>

namespace fg {

Bytes DatasetShape::sizeOf(std::uint64_t file) const
{
    if (deviation.count == 0 || (file % 2 == 0 && file + 1 == files)) {
        return fileSize;
    }
    // The sum of twelve uniform numbers is close to normal, and unlike a logarithm it is the same on every machine.
    Random random(deriveSeed(0, file / 2));
    double normal = -6;
    for (int term = 0; term < 12; ++term) {
        normal += random.fraction();
    }
    constexpr std::uint64_t page = 4 * kib;
    const auto pages =
        static_cast<std::uint64_t>(std::llround(std::abs(normal) * static_cast<double>(deviation.count) / page));
    const std::uint64_t distance = std::min(pages * page, fileSize.count - page);
    return Bytes{file % 2 == 0 ? fileSize.count + distance : fileSize.count - distance};
}

} // namespace fg
