#include "app/report/layout/blocks.h"
#include "app/report/layout/text.h"

#include <array>

namespace fg::layout {
namespace {

constexpr double handwriting = 24;
constexpr double gutter = 16;

struct Field {
    std::string_view name;
    double share = 0;
};
constexpr std::array fields{Field{"Name", 0.38}, Field{"Date", 0.2}, Field{"Signature", 0.42}};

Box fieldsIn(double width)
{
    constexpr double room = 30;
    Box box;
    double x = 0;
    for (const Field& field : fields) {
        const double length = field.share * (width - (2 * gutter));
        box.fill({x, room, length, hairline}, colour::muted);
        box.place(set({field.name, style::cellNote}, length), x, room + 3);
        x += length + gutter;
    }
    return box;
}

} // namespace

void add(Flow& flow, const doc::Signatures& signatures)
{
    for (const std::string& label : signatures.labels) {
        flow.space(14);
        flow.keep(&label == signatures.labels.data() ? 0 : cost::loneLine);
        Box box;
        for (int line = 0; line < signatures.blankLines; ++line) {
            box.height += handwriting;
            box.fill({0, box.height - hairline, flow.width(), hairline}, colour::rule);
        }
        box.stack(set({label, style::label}, flow.width()), 14);
        box.stack(fieldsIn(flow.width()));
        flow.add(box);
    }
    flow.space(14);
}

} // namespace fg::layout
