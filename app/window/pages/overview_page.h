#pragma once

#include "app/window/work/documents.h"
#include "app/window/work/runner.h"

#include <QStackedWidget>

class QPushButton;

namespace fg {

class FileJob;
class Line;
class Notes;
class StandingsTable;
struct Overview;

/// Where do we stand? It also has what is done to the evaluation as a whole.
class OverviewPage : public QStackedWidget {
    Q_OBJECT

public:
    OverviewPage(Documents& documents, const Runner& runner);

signals:
    void comparisonWanted(const std::string& choiceKey);
    void evaluationWanted();
    void newEvaluationWanted();
    /// While a merge or a copy is going on.
    void busyChanged(bool busy);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeEmpty();
    QWidget* makeContent();
    void follow();
    void read();
    void showOverview(const Overview& overview);
    void enableActions();
    void merge(const std::filesystem::path& other);
    void chooseSlimCopy();
    void saveSlimCopy(const std::filesystem::path& copy);

    Documents* documents_;
    const Runner* runner_;
    Line* title_;
    Line* summary_;
    QPushButton* merge_;
    QPushButton* slim_;
    FileJob* job_;
    StandingsTable* table_;
    Notes* missing_;
    QWidget* empty_;
    QWidget* content_;
    bool stale_ = false;
    Background reader_;
};

} // namespace fg
