#pragma once

#include "app/window/work/background.h"
#include "core/plan/starter.h"

#include <QDialog>

#include <map>

class QLabel;
class QLineEdit;
class QStackedWidget;
class QVBoxLayout;

namespace fg {

class GalleryView;

/// Asks what a first plan needs, a step at a time, and saves it. It deletes itself when closed.
class NewEvaluation : public QDialog {
    Q_OBJECT

public:
    using AddWorkloads = std::function<std::string(const std::string& plan)>;

    explicit NewEvaluation(QWidget* parent);

    /// Takes these in place of asking. With an `evaluation`, it suggests a plan of the same name.
    void useWorkloads(AddWorkloads add, const std::filesystem::path& evaluation);

signals:
    /// The plan is on disk, and sound.
    void created(const std::filesystem::path& plan);

protected:
    bool focusNextPrevChild(bool next) override;

private:
    QWidget* makeNodesStep();
    QWidget* makeCandidatesStep();
    QWidget* makeWorkloadsStep();
    QWidget* makeSavingStep();
    void addCandidateRow();
    void browse();
    void chooseInventory();
    void takeInventory(const std::filesystem::path& file);

    /// What later steps will ask is filled in with something sound, so that any problem is of the steps so far.
    [[nodiscard]] Answers answersSoFar() const;
    [[nodiscard]] std::string textSoFar() const;
    [[nodiscard]] std::filesystem::path file() const;
    void turnTo(int step);
    void turnBy(int by);
    void goOn();
    void estimate();
    void showProblem(const PlanProblem& problem);

    QLabel* progress_;
    QLabel* heading_;
    QStackedWidget* steps_;
    QLabel* problem_;
    QLabel* estimate_;
    QPushButton* back_;
    QPushButton* next_;

    QLineEdit* title_;
    QLineEdit* hosts_;
    QLabel* inventoryNotes_;
    std::vector<Node> known_;
    QVBoxLayout* candidateRows_;
    std::vector<std::pair<QLineEdit*, QLineEdit*>> candidates_;
    /// By the field of the path. Each shows only beside a bucket.
    std::map<const QLineEdit*, QLineEdit*> endpoints_;
    GalleryView* gallery_;
    AddWorkloads addWorkloads_;
    QLineEdit* shrink_;
    QLineEdit* file_;
    /// The file that the user has agreed to overwrite.
    std::filesystem::path mayReplace_;

    Background stepper_;
    Background estimator_;
};

} // namespace fg
