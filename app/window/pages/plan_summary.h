#pragma once

#include "app/window/parts/labels.h"
#include "app/window/work/documents.h"

#include <array>

namespace fg {

/// What a plan has still to run, and the time, space and writing that it takes.
class PlanSummary : public QFrame {
public:
    PlanSummary();

    void setPlan(const OpenPlan& open);
    /// Figures that are not are grey.
    void setCurrent(bool current);

private:
    struct Tile {
        Line* heading = new Line("name", Tone::Plain);
        Line* detail = new Line("small", Tone::Muted);
    };

    std::array<Tile, 7> tiles_;
};

} // namespace fg
