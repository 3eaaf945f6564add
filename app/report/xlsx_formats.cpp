#include "app/report/xlsx_formats.h"

#include "app/report/xlsx_text.h"

#include <array>
#include <new>

namespace fg::xlsx {
namespace {

struct Colours {
    lxw_color_t ink;
    lxw_color_t box;
};

/// By tone.
constexpr auto toneColours = std::to_array<Colours>({
    {0x1B1F24, 0xFFFFFF},
    {mutedColour, 0xFFFFFF},
    {0x14663C, 0xE6F4EA},
    {0x8A5300, 0xFFF1DC},
    {0xB3261E, 0xFCE8E6},
});
constexpr Colours inputColours{0x0000FF, 0xFFFBD6};
constexpr lxw_color_t ruleColour = 0xD5DAE0;

/// A spreadsheet would take it for a formula once someone edits the cell, unless the cell is formatted as text.
bool looksLikeFormula(std::string_view text)
{
    return text.find_first_of("=+-@") == 0;
}

} // namespace

lxw_format* Formats::of(const Placed& placed)
{
    const doc::Cell& cell = placed.cell;
    const bool live = !cell.formula.empty();
    const bool input = isInput(cell);
    const bool isText = !cell.number && !live && !input;
    const bool overflows =
        placed.column == placed.lastColumn && (placed.role == Role::Heading || placed.role == Role::Marks);
    // The tone of a live cell would outlast its reason.
    Look look{placed.role,
              live ? doc::Tone::Plain : cell.tone,
              cell.strong,
              input,
              isText && !overflows,
              placed.flushRight,
              placed.column > 0 && !placed.flushRight,
              placed.ruleAbove,
              placed.ruleBelow,
              isText && looksLikeFormula(cell.text) ? "@" : numberFormat(cell)};
    const auto found = made_.find(look);
    if (found != made_.end()) {
        return found->second;
    }
    lxw_format* format = make(look);
    made_.emplace(std::move(look), format);
    return format;
}

lxw_format* Formats::make(const Look& look) const
{
    lxw_format* format = workbook_add_format(workbook_);
    if (format == nullptr) {
        throw std::bad_alloc();
    }
    const Colours tone = toneColours.at(static_cast<std::size_t>(look.tone));
    format_set_font_size(format, pointsOf(look.role));
    format_set_font_color(format, tone.ink);
    format_set_align(format, look.role == Role::Note ? LXW_ALIGN_VERTICAL_TOP : LXW_ALIGN_VERTICAL_CENTER);
    format_set_align(format, look.flushRight ? LXW_ALIGN_RIGHT : LXW_ALIGN_LEFT);
    if (look.number != "General") {
        format_set_num_format(format, look.number.c_str());
    }
    if (look.wraps) {
        format_set_text_wrap(format);
    }
    if (look.strong || isBold(look.role)) {
        format_set_bold(format);
    }
    switch (look.role) {
    case Role::Title:
    case Role::Heading:
    case Role::TableTitle:
        format_set_font_color(format, accentColour);
        break;
    case Role::Marks:
        format_set_font_color(format, toneColours.at(static_cast<std::size_t>(doc::Tone::Doubt)).ink);
        break;
    case Role::Box:
        format_set_bg_color(format, tone.box);
        break;
    case Role::Note:
        format_set_font_color(format, mutedColour);
        break;
    case Role::Quotation:
        format_set_italic(format);
        break;
    case Role::Code:
        format_set_font_name(format, "Consolas");
        format_set_font_family(format, 3);
        format_set_font_scheme(format, "");
        break;
    case Role::ColumnTitle:
        format_set_font_color(format, LXW_COLOR_WHITE);
        format_set_bg_color(format, accentColour);
        break;
    case Role::Lead:
    case Role::Body:
        break;
    }
    if (look.input) {
        format_set_font_color(format, inputColours.ink);
        format_set_bg_color(format, inputColours.box);
    }
    // It parts words from the figures to their left.
    if (look.indented) {
        format_set_indent(format, 1);
    }
    if (look.ruleAbove) {
        format_set_top(format, LXW_BORDER_THIN);
        format_set_top_color(format, mutedColour);
    }
    if (look.ruleBelow) {
        format_set_bottom(format, LXW_BORDER_THIN);
        format_set_bottom_color(format, ruleColour);
    }
    return format;
}

} // namespace fg::xlsx
