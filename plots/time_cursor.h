#pragma once

#include "core/record/series.h"

#include <QElapsedTimer>
#include <QObject>

#include <optional>
#include <span>

namespace fg {

/// What all figures on one time axis follow: the moment that they point at, the window that they show, and replay's
/// playhead. Times are in seconds.
class TimeCursor : public QObject {
    Q_OBJECT

public:
    /// The moments at which any of the plots has a point, in order. The cursor rests only on these.
    void setStops(std::vector<double> stops);

    [[nodiscard]] std::optional<double> time() const { return time_; }
    /// What hovering does. It has no effect while there is a playhead.
    void moveNear(double time);
    /// What a click does: moves the cursor, or asks for the playhead to be moved.
    void seek(double time);
    /// By a number of stops, within the window. A hidden cursor enters from the side that it moves away from.
    void step(std::ptrdiff_t stops);
    void clear();

    /// Drops a selection that no longer fits. Nothing can be selected until there is an extent.
    void setExtent(Band whole);
    [[nodiscard]] Band extent() const { return extent_; }
    /// None when everything is shown.
    [[nodiscard]] std::optional<Band> selection() const { return selection_; }
    [[nodiscard]] Band window() const { return selection_.value_or(extent_); }
    void setSmallestWindow(double seconds) { smallest_ = seconds; }
    /// Kept within the extent, and no narrower than the smallest window.
    void select(std::optional<Band> band);

    // A burst of these two is one step to undo.

    /// A factor of 2 halves the window. The moment `about` stays where it is on the screen.
    void zoomBy(double factor, double about);
    /// Towards the end, by a share of the window.
    void panBy(double share);

    void undo();
    void redo();
    [[nodiscard]] bool canUndo() const { return !past_.empty(); }
    [[nodiscard]] bool canRedo() const { return !future_.empty(); }
    void forgetHistory();

    /// Replay's moment. While it is set, time() is the stop at or after it, or else the last.
    void setPlayhead(std::optional<double> time);
    [[nodiscard]] std::optional<double> playhead() const { return playhead_; }

signals:
    void moved();
    void windowChanged();
    /// The user asks for the playhead to go there.
    void sought(double time);

private:
    using History = std::vector<std::optional<Band>>;

    void moveTo(std::optional<double> time);
    [[nodiscard]] std::optional<double> stopAtPlayhead() const;
    [[nodiscard]] std::span<const double> stopsInWindow() const;
    [[nodiscard]] std::optional<Band> fitted(std::optional<Band> band) const;
    void change(std::optional<Band> band, bool bursts);
    void travel(History& from, History& to);

    std::vector<double> stops_;
    std::optional<double> time_;
    std::optional<double> playhead_;
    Band extent_;
    std::optional<Band> selection_;
    double smallest_ = 1;
    History past_;
    History future_;
    /// Since the last step of a burst; invalid when none is going on.
    QElapsedTimer burst_;
};

} // namespace fg
