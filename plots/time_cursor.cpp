#include "plots/time_cursor.h"

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr qint64 burstMilliseconds = 600;
constexpr double slack = 1e-6;

} // namespace

void TimeCursor::setStops(std::vector<double> stops)
{
    stops_ = std::move(stops);
    if (playhead_) {
        moveTo(stopAtPlayhead());
    } else if (time_ && !std::ranges::binary_search(stops_, *time_)) {
        clear();
    }
}

void TimeCursor::moveNear(double time)
{
    const std::span<const double> stops = stopsInWindow();
    if (stops.empty() || playhead_) {
        return;
    }
    auto stop = std::ranges::lower_bound(stops, time);
    if (stop == stops.end() || (stop != stops.begin() && time - *(stop - 1) < *stop - time)) {
        --stop;
    }
    moveTo(*stop);
}

void TimeCursor::seek(double time)
{
    if (playhead_) {
        emit sought(time);
    } else {
        moveNear(time);
    }
}

void TimeCursor::step(std::ptrdiff_t stops)
{
    const std::span<const double> within = playhead_ ? stops_ : stopsInWindow();
    if (within.empty()) {
        return;
    }
    const std::ptrdiff_t outside = stops > 0 ? -1 : std::ssize(within);
    const std::ptrdiff_t now = time_ ? std::ranges::lower_bound(within, *time_) - within.begin() : outside;
    seek(within[std::clamp<std::ptrdiff_t>(now + stops, 0, std::ssize(within) - 1)]);
}

void TimeCursor::clear()
{
    if (!playhead_) {
        moveTo(std::nullopt);
    }
}

void TimeCursor::setPlayhead(std::optional<double> time)
{
    if (time != playhead_) {
        playhead_ = time;
        time_ = stopAtPlayhead();
        emit moved();
    }
}

void TimeCursor::moveTo(std::optional<double> time)
{
    if (time != time_) {
        time_ = time;
        emit moved();
    }
}

std::optional<double> TimeCursor::stopAtPlayhead() const
{
    if (!playhead_ || stops_.empty()) {
        return std::nullopt;
    }
    const auto stop = std::ranges::lower_bound(stops_, *playhead_ - slack);
    return stop == stops_.end() ? stops_.back() : *stop;
}

std::span<const double> TimeCursor::stopsInWindow() const
{
    if (!selection_) {
        return stops_;
    }
    return {std::ranges::lower_bound(stops_, selection_->from - slack),
            std::ranges::upper_bound(stops_, selection_->to + slack)};
}

void TimeCursor::setExtent(Band whole)
{
    if (whole == extent_) {
        return;
    }
    // A live run only grows, and what could be undone still can.
    if (whole.from > extent_.from || whole.to < extent_.to) {
        forgetHistory();
    }
    extent_ = whole;
    if (selection_ && (selection_->from < whole.from || selection_->to > whole.to || *selection_ == whole)) {
        selection_.reset();
    }
    emit windowChanged();
}

std::optional<Band> TimeCursor::fitted(std::optional<Band> band) const
{
    if (!band || !std::isfinite(band->to - band->from) || extent_.to <= extent_.from) {
        return std::nullopt;
    }
    Band inside{std::clamp(std::min(band->from, band->to), extent_.from, extent_.to),
                std::clamp(std::max(band->from, band->to), extent_.from, extent_.to)};
    if (inside.to - inside.from < smallest_ - slack) {
        const double centred = (inside.from + inside.to - smallest_) / 2;
        inside.from = std::max(std::min(centred, extent_.to - smallest_), extent_.from);
        inside.to = std::min(inside.from + smallest_, extent_.to);
    }
    const bool everything = inside.from <= extent_.from + slack && inside.to >= extent_.to - slack;
    return everything ? std::nullopt : std::optional(inside);
}

void TimeCursor::select(std::optional<Band> band)
{
    // Figures are computed over whole ticks, so an end goes to a tick's end if one is near: what is drawn then counts.
    const auto snapped = [&](double time) {
        const auto stop = std::ranges::lower_bound(stops_, time);
        const double before = stop == stops_.begin() ? extent_.from : *(stop - 1);
        const double nearest = stop != stops_.end() && *stop - time < time - before ? *stop : before;
        return std::abs(nearest - time) <= smallest_ / 4 ? nearest : time;
    };
    change(band ? std::optional(Band{snapped(band->from), snapped(band->to)}) : band, false);
}

void TimeCursor::zoomBy(double factor, double about)
{
    const Band now = window();
    if (now.to <= now.from || !(factor > 0)) {
        return;
    }
    const double width = std::min(std::max((now.to - now.from) / factor, smallest_), extent_.to - extent_.from);
    if (std::abs(width - (now.to - now.from)) < slack) {
        return;
    }
    const double fixed = std::clamp(about, now.from, now.to);
    const double wanted = fixed - (width * (fixed - now.from) / (now.to - now.from));
    const double from = std::max(std::min(wanted, extent_.to - width), extent_.from);
    change(Band{from, from + width}, true);
}

void TimeCursor::panBy(double share)
{
    if (selection_) {
        const auto [from, to] = *selection_;
        const double shift = std::clamp(share * (to - from), extent_.from - from, extent_.to - to);
        change(Band{from + shift, to + shift}, true);
    }
}

void TimeCursor::change(std::optional<Band> band, bool bursts)
{
    band = fitted(band);
    if (band == selection_) {
        return;
    }
    if (!bursts || !burst_.isValid() || burst_.hasExpired(burstMilliseconds)) {
        past_.push_back(selection_);
    }
    burst_.invalidate();
    if (!past_.empty() && past_.back() == band) {
        // The burst has come back to where it began, so there is nothing to undo.
        past_.pop_back();
    } else if (bursts) {
        burst_.start();
    }
    future_.clear();
    selection_ = band;
    emit windowChanged();
}

void TimeCursor::undo()
{
    travel(past_, future_);
}

void TimeCursor::redo()
{
    travel(future_, past_);
}

void TimeCursor::travel(History& from, History& to)
{
    if (from.empty()) {
        return;
    }
    burst_.invalidate();
    to.push_back(selection_);
    selection_ = from.back();
    from.pop_back();
    emit windowChanged();
}

void TimeCursor::forgetHistory()
{
    past_.clear();
    future_.clear();
    burst_.invalidate();
}

} // namespace fg
