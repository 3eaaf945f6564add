#pragma once

#include "app/window/work/documents.h"

#include <QStackedWidget>

class QLabel;

namespace fg {

class ChoiceBar;
class CompareSheet;
class SearchSheet;
class SweepSheet;

/// Who is better, and by how much? It reads the evaluation only while it is in sight.
class ComparePage : public QStackedWidget {
    Q_OBJECT

public:
    explicit ComparePage(const Documents& documents);

signals:
    void demoWanted();
    void evaluationWanted();
    void runPageWanted();
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeResults();
    void forget();
    void follow();
    void read();
    void showSheet(QWidget* sheet, const CompareView& view);
    void hideView();
    /// Null for none.
    void hideAllBut(const QWidget* sheet);

    const Documents* documents_;
    ChoiceBar* choices_;
    QLabel* match_;
    CompareSheet* sheet_;
    SweepSheet* sweepSheet_;
    SearchSheet* searchSheet_;
    QWidget* results_;
    QWidget* nothingOpen_;
    QWidget* noRuns_;
    bool stale_ = false;
    Background reader_;
};

} // namespace fg
