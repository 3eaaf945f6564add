#include "core/terms/own_units.h"

#include "core/measure/text.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// The lists are separated by commas, and in lower case.
struct OwnUnit {
    std::string_view keys;
    std::string_view words;
    /// The words follow a slash, or "per" or the like.
    bool per = false;
    std::string_view replacement;
};

constexpr auto ownUnits = std::to_array<OwnUnit>({
    {"years", "years,year,yrs,yr,y"},
    {"gpus,gpus_per_node,unit_gpus", "gpus,gpu"},
    {"ranks,ranks_per_node", "ranks,rank"},
    {"kilowatts", "kw"},
    {"drive_temperature", "°c,celsius,c"},
    {"staff", "fte,people,person"},
    {"iops", "iops"},
    {"gpu_hour", "h,hr,hour,gpu-hour,gpu hour,gpu-h", true},
    {"downtime_hour", "h,hr,hour", true},
    {"kilowatt_hour", "kwh", true},
    {"egress_price", "gb", true},
    {"get_price,put_price,delete_price", "1000,1k,thousand,1000 requests", true},
    {"support,staff_year,downtime,egress,bucket_read,bucket_written,data_growth,gpu_growth", "year,yr,y", true},
    {"score", "5", true},
    // Links are sold by the bit. "400GB" stays in doubt.
    {"link,uplink", "gbe,gige,gbit,g", false, "Gb/s"},
});

/// What comes before it. Empty unless the text ends so, in any letter case.
std::string_view before(std::string_view text, std::string_view ending)
{
    const std::size_t at = text.size() - std::min(text.size(), ending.size());
    return lowerCase(text.substr(at)) == ending ? text.substr(0, at) : "";
}

std::string_view figureIn(std::string_view text, std::string_view word, bool per)
{
    const std::string_view rest = before(text, word);
    if (!per) {
        return rest.find_last_of("0123456789 ") == rest.size() - 1 ? trim(rest) : "";
    }
    for (const std::string_view joint : {"/", " per", " a", " an", " out of", " of"}) {
        if (const std::string_view figure = before(trim(rest), joint); !figure.empty()) {
            return trim(figure);
        }
    }
    return {};
}

} // namespace

std::string withoutOwnUnit(const TermKey& key, std::string_view text)
{
    for (const OwnUnit& unit : ownUnits) {
        if (std::ranges::count(split(unit.keys, ','), key.name) == 0) {
            continue;
        }
        for (const std::string_view word : split(unit.words, ',')) {
            if (const std::string_view figure = figureIn(trim(text), word, unit.per);
                figure.find_first_of("0123456789") != std::string_view::npos) {
                return std::string(figure).append(unit.replacement);
            }
        }
    }
    return std::string(text);
}

} // namespace fg
