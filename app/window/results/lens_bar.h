#pragma once

#include "core/query/comparison.h"

#include <QWidget>

class QPushButton;

namespace fg {

class Picker;

/// Picks how a comparison is read and laid out. It offers only what there is a choice of.
class LensBar : public QWidget {
    Q_OBJECT

public:
    LensBar();

    /// Their real names, in their order.
    void setCandidates(const std::vector<CandidateEntry>& candidates);
    /// Shows what this comparison offers, and what it made of the lens.
    void offer(const Comparison& comparison);

    /// With the lens, the layout and the candidate, and nothing else.
    [[nodiscard]] const Viewpoint& viewpoint() const { return viewpoint_; }
    void turnTo(const Viewpoint& viewpoint);
    /// Drops what does not carry over to another workload.
    void forgetChoice();
    /// The place of the candidate whose nodes are shown.
    [[nodiscard]] std::size_t nodesOf() const;
    /// Shows the runs of the same name that do not match beside these, or takes all unmatched runs away.
    void toggleNamesakes();

signals:
    /// By the user, as are the others.
    void lensChanged();
    void layoutChanged();

private:
    void offerCandidates(const Comparison& comparison);
    void offerPercentiles();
    void showLayout();
    void pickLens();
    void pickPercentile();
    void askForPercentile(const QString& refused);
    void pickColumns(bool columns);

    std::vector<std::string> candidates_;
    Viewpoint viewpoint_;
    LensOptions options_;
    bool severalNodes_ = false;
    Picker* operation_;
    Picker* percentile_;
    Picker* repeat_;
    Picker* baseline_;
    Picker* beside_;
    Picker* nodes_;
    QWidget* layouts_;
    QPushButton* overlaid_;
    QPushButton* columns_;
};

} // namespace fg
