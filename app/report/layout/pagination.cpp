#include "app/report/layout/pagination.h"

#include <limits>

namespace fg::layout {
namespace {

constexpr double costOfEmptyPage = 3500;
/// Without it, a last page with two lines would be free.
constexpr double costOfAnyPage = 200;

/// For each strip, where the next page should start if one starts with it.
std::vector<std::size_t> bestEnds(const std::vector<Strip>& strips, double height)
{
    std::vector<std::size_t> ends(strips.size());
    std::vector<double> costs(strips.size() + 1, 0);
    for (std::size_t first = strips.size(); first-- > 0;) {
        costs[first] = std::numeric_limits<double>::infinity();
        double used = (strips[first].reprise ? strips[first].reprise->height : 0) - strips[first].gap;
        for (std::size_t last = first; last < strips.size(); ++last) {
            used += strips[last].gap + strips[last].box.height;
            if (last > first && (strips[last].startsPage || used + strips[last].overhang > height)) {
                break;
            }
            const std::size_t end = last + 1;
            const double hole = 1 - (used / height);
            const bool endsAnyway = end == strips.size() || strips[end].startsPage;
            const double total =
                costs[end] + costOfAnyPage + (endsAnyway ? 0 : strips[end].breakCost + (costOfEmptyPage * hole * hole));
            if (total <= costs[first]) {
                costs[first] = total;
                ends[first] = end;
            }
        }
    }
    return ends;
}

} // namespace

std::vector<Page> paginate(const Flow& flow)
{
    const std::vector<Strip>& strips = flow.strips();
    const std::vector<std::size_t> ends = bestEnds(strips, flow.pageHeight());
    std::vector<Page> pages;
    for (std::size_t first = 0; first < strips.size(); first = ends[first]) {
        Page& page = pages.emplace_back();
        if (strips[first].reprise) {
            page.body = *strips[first].reprise;
        }
        for (std::size_t index = first; index < ends[first]; ++index) {
            const Strip& strip = strips[index];
            page.body.place(strip.box, 0, page.body.height + (index == first ? 0 : strip.gap));
            if (strip.section) {
                page.sections.push_back(*strip.section);
            }
        }
    }
    return pages;
}

} // namespace fg::layout
