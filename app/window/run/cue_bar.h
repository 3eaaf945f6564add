#pragma once

#include "app/window/parts/labels.h"
#include "app/window/work/runner.h"

namespace fg {

/// The countdown of a fault that an operator makes, above every page, and large enough to read from the rack.
class CueBar : public QFrame {
public:
    explicit CueBar(const Runner& runner);

private:
    void showCue(const std::optional<Cue>& cue);

    Line* text_ = new Line("welcome", Tone::Plain);
    std::optional<Cue::Stage> stage_;
};

} // namespace fg
