#pragma once

#include "core/query/viewpoint.h"
#include "core/query/views.h"

#include <QWidget>

class QButtonGroup;
class QHBoxLayout;

namespace fg {

class Picker;

/// Picks a workload, one of the scales at which it ran, and of a sweep or a search all values or one.
class ChoiceBar : public QWidget {
    Q_OBJECT

public:
    ChoiceBar();

    /// Keeps what the user picked if it is still there. Otherwise takes the largest scale of a workload with GPUs,
    /// which fills every plot, or failing that of the first workload.
    void setChoices(std::vector<Choice> choices);
    /// For the names that are shown.
    void setDisguise(Disguise disguise);
    /// Of a whole sweep or search, or else of a set of matched runs. Empty when there are no choices.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] bool showsSweep() const;
    [[nodiscard]] bool showsSearch() const;
    /// One value of the sweep or search that is shown. The focus moves to the list that leads back.
    void pickValue(std::size_t place);

    /// With its key and names, and nothing else.
    [[nodiscard]] Viewpoint viewpoint() const;
    /// By its key, or else by its names. False, and nothing changes, when there is no such choice.
    bool turnTo(const Viewpoint& viewpoint);

signals:
    /// By the user.
    void picked();

private:
    void pickWorkload();
    void pickScale();
    void pickShown();
    void showChoice(const Choice& choice, const std::string& value);
    void showScalesOf(const Choice& chosen);
    void showValues(const std::string& value);
    [[nodiscard]] const Choice& shown() const;

    Picker* workloads_;
    Picker* values_;
    QHBoxLayout* segments_;
    QButtonGroup* scales_;
    std::vector<Choice> choices_;
    Disguise disguise_;
    /// Empty until the user picks something.
    Viewpoint picked_;
};

} // namespace fg
