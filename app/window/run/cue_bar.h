#pragma once

#include "app/window/parts/labels.h"
#include "app/window/work/runner.h"

namespace fg {

/// The countdown of a fault that an operator makes, above every page, and large enough to read from the rack.
class CueBar : public QFrame {
public:
    explicit CueBar(const Runner& runner);

private:
    void showStatus(const Status& status);

    Line* text_ = new Line("welcome", Tone::Plain);
    /// Candidates take turns, so the operator must see whose cable to pull.
    Line* run_ = new Line("headline", Tone::Plain);
    std::optional<Cue::Stage> stage_;
};

} // namespace fg
