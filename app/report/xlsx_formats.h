#pragma once

#include "app/report/xlsx_layout.h"

#include <xlsxwriter.h>

namespace fg::xlsx {

inline constexpr lxw_color_t accentColour = 0x1F3A5F;
inline constexpr lxw_color_t mutedColour = 0x5C6672;

/// One format for all cells that look alike. The workbook owns them.
class Formats {
public:
    explicit Formats(lxw_workbook* workbook) : workbook_(workbook) {}

    lxw_format* of(const Placed& placed);

private:
    struct Look {
        Role role = Role::Body;
        doc::Tone tone = doc::Tone::Plain;
        bool strong = false;
        bool input = false;
        bool wraps = false;
        bool flushRight = false;
        bool indented = false;
        bool ruleAbove = false;
        bool ruleBelow = false;
        std::string number;

        auto operator<=>(const Look&) const = default;
    };

    [[nodiscard]] lxw_format* make(const Look& look) const;

    lxw_workbook* workbook_;
    std::map<Look, lxw_format*> made_;
};

} // namespace fg::xlsx
