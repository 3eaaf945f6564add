#pragma once

#include "core/query/views.h"

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QHBoxLayout;

namespace fg {

/// Picks a workload, and one of the scales at which it ran.
class ChoiceBar : public QWidget {
    Q_OBJECT

public:
    ChoiceBar();

    /// Keeps what the user picked if it is still there. Otherwise takes the largest scale of a workload with GPUs,
    /// which fills every plot, or failing that of the first workload.
    void setChoices(std::vector<Choice> choices);
    /// Empty when there are no choices.
    [[nodiscard]] const std::string& key() const { return key_; }

signals:
    /// By the user.
    void picked();

private:
    void pickWorkload(const QString& workload);
    void pick(const Choice& choice);
    void showChoice(const Choice& choice);
    void showScalesOf(const std::string& workload);

    QComboBox* workloads_;
    QHBoxLayout* segments_;
    QButtonGroup* scales_;
    std::vector<Choice> choices_;
    std::string key_;
    std::string pickedKey_;
};

} // namespace fg
