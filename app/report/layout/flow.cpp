#include "app/report/layout/flow.h"

#include <cmath>

namespace fg::layout {
namespace {

/// Fills are cut. Any other mark goes whole to the slice that holds its top.
std::vector<Box> slicesOf(const Box& box, double step, double padding)
{
    constexpr double slack = 0.01;
    const auto count = static_cast<std::size_t>(std::max(1.0, std::floor((box.height - (2 * padding) + slack) / step)));
    const auto topOf = [&](std::size_t slice) {
        return slice == 0 ? 0 : padding + (static_cast<double>(slice) * step);
    };
    const auto sliceAt = [&](double y) {
        return std::min(static_cast<std::size_t>(std::max(0.0, (y - padding + slack) / step)), count - 1);
    };
    std::vector<Box> slices(count);
    for (std::size_t slice = 0; slice < count; ++slice) {
        slices[slice].height = (slice + 1 == count ? box.height : topOf(slice + 1)) - topOf(slice);
    }
    for (const Mark& mark : box.marks) {
        const std::size_t first = sliceAt(mark.area.top());
        const std::size_t last = std::holds_alternative<Mark::Fill>(mark.what) ? sliceAt(mark.area.bottom()) : first;
        for (std::size_t slice = first; slice <= last; ++slice) {
            QRectF& area = slices[slice].marks.emplace_back(mark).area;
            area.translate(0, -topOf(slice));
            if (slice > first) {
                area.setTop(-2 * hairline); // Fills that only touch show a seam on a screen.
            }
            if (slice < last) {
                area.setBottom(slices[slice].height);
            }
        }
    }
    return slices;
}

} // namespace

double Flow::height() const
{
    double total = 0;
    for (const Strip& strip : strips_) {
        total += strip.gap + strip.box.height;
    }
    return total;
}

void Flow::add(const Box& box)
{
    if (box.height > 0.6 * pageHeight()) {
        addSlices(box, style::cell.leading, 0, cost::inParagraph);
    } else if (box.height > 0) {
        push(box);
    }
}

void Flow::addLines(const Box& box, double leading, double padding)
{
    if (box.height > 0) {
        addSlices(box, leading, padding, box.height < 6 * leading ? cost::inGroup : cost::inParagraph);
    }
}

void Flow::addSlices(const Box& box, double step, double padding, double breakCost)
{
    std::vector<Box> slices = slicesOf(box, step, padding);
    for (std::size_t index = 0; index < slices.size(); ++index) {
        if (index > 0) {
            keep(index == 1 || index + 1 == slices.size() ? cost::loneLine : breakCost);
        }
        push(std::move(slices[index]));
    }
}

void Flow::push(Box box)
{
    Strip& strip = strips_.emplace_back(std::exchange(next_, {}));
    for (const Mark& mark : box.marks) {
        strip.overhang = std::max(strip.overhang, mark.area.bottom() - box.height);
    }
    strip.box = std::move(box);
    strip.reprise = reprise_;
    keep(binding_);
}

} // namespace fg::layout
