#pragma once

#include "app/window/results/choice_bar.h"
#include "app/window/results/lens_bar.h"

class QLabel;

namespace fg {

class TimeCursor;

/// The top of Compare: which runs are shown, whether they match, and how they are read.
class CompareBar : public QWidget {
    Q_OBJECT

public:
    explicit CompareBar(TimeCursor& cursor);

    [[nodiscard]] ChoiceBar& choices() const { return *choices_; }
    [[nodiscard]] LensBar& lens() const { return *lens_; }
    [[nodiscard]] bool notesWanted() const;
    [[nodiscard]] bool briefWanted() const;

    /// Without a comparison, as for a sweep, there is no lens to offer.
    void setView(const CompareView& view, const Comparison* comparison);
    void clearView();
    void setPresenting(bool presenting);

signals:
    /// Notes or brief cards.
    void toggled();

private:
    void showZoom();

    TimeCursor* cursor_;
    ChoiceBar* choices_ = new ChoiceBar;
    LensBar* lens_ = new LensBar;
    QLabel* match_;
    QPushButton* namesakes_;
    QPushButton* notes_;
    QPushButton* brief_;
    QPushButton* undo_;
    QPushButton* whole_;
    bool hasLens_ = false;
    bool presenting_ = false;
};

} // namespace fg
