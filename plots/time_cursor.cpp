#include "plots/time_cursor.h"

#include <algorithm>

namespace fg {

void TimeCursor::setStops(std::vector<double> stops)
{
    stops_ = std::move(stops);
    if (time_ && !std::ranges::binary_search(stops_, *time_)) {
        clear();
    }
}

void TimeCursor::moveNear(double time)
{
    if (stops_.empty()) {
        return;
    }
    auto stop = std::ranges::lower_bound(stops_, time);
    if (stop == stops_.end() || (stop != stops_.begin() && time - *(stop - 1) < *stop - time)) {
        --stop;
    }
    moveTo(*stop);
}

void TimeCursor::step(std::ptrdiff_t stops)
{
    if (stops_.empty()) {
        return;
    }
    const std::ptrdiff_t outside = stops > 0 ? -1 : std::ssize(stops_);
    const std::ptrdiff_t now = time_ ? std::ranges::lower_bound(stops_, *time_) - stops_.begin() : outside;
    moveTo(stops_.at(std::clamp<std::ptrdiff_t>(now + stops, 0, std::ssize(stops_) - 1)));
}

void TimeCursor::clear()
{
    moveTo(std::nullopt);
}

void TimeCursor::moveTo(std::optional<double> time)
{
    if (time != time_) {
        time_ = time;
        emit moved();
    }
}

} // namespace fg
