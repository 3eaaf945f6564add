#pragma once

#include "core/query/views.h"

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QHBoxLayout;

namespace fg {

/// Picks a workload, one of the scales at which it ran, and of a sweep or a search all values or one.
class ChoiceBar : public QWidget {
    Q_OBJECT

public:
    ChoiceBar();

    /// Keeps what the user picked if it is still there. Otherwise takes the largest scale of a workload with GPUs,
    /// which fills every plot, or failing that of the first workload.
    void setChoices(std::vector<Choice> choices);
    /// Of a whole sweep or search, or else of a set of matched runs. Empty when there are no choices.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] bool showsSweep() const;
    [[nodiscard]] bool showsSearch() const;
    /// One value of the sweep that is shown. The focus moves to the list that leads back.
    void pickValue(std::size_t place);

signals:
    /// By the user.
    void picked();

private:
    void pickWorkload(const QString& workload);
    void pickScale();
    void pickShown();
    void showChoice(const Choice& choice);
    void showScalesOf(const Choice& chosen);
    void showValues();
    [[nodiscard]] const Choice& shown() const;
    [[nodiscard]] std::string shownValue() const;

    QComboBox* workloads_;
    QComboBox* values_;
    QHBoxLayout* segments_;
    QButtonGroup* scales_;
    std::vector<Choice> choices_;
    std::string pickedKey_;
    /// Empty for all values.
    std::string pickedValue_;
};

} // namespace fg
