#pragma once

#include "app/window/work/background.h"
#include "core/decision/job_sheet.h"

#include <QTimer>
#include <QWidget>

class QPushButton;
class QStackedWidget;

namespace fg {

class BlocksView;
class Documents;
class Picker;
class Runner;
class WatchBar;

/// What does the user's own job ask of storage? Watches it, and shows its profile and what follows from that.
class JobPage : public QWidget {
    Q_OBJECT

public:
    JobPage(Documents& documents, Runner& runner);

    /// Sends `hasJobs` if the evaluation has any.
    void lookForJobs();

signals:
    void hasJobs();
    /// The draft has been changed.
    void workloadAdded(std::size_t workload);
    void networkEntered();
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void arrange();
    void forget();
    void read();
    void adopt(JobSheet sheet);
    /// Without a draft, the evaluation's own plan becomes it first.
    void withDraft(std::function<void()> edit);
    void addWorkload(const FittedWorkload& fitted);
    void enterNetwork(const std::vector<std::pair<std::string, std::string>>& keys);

    Documents* documents_;
    WatchBar* bar_;
    QWidget* tools_;
    Picker* jobs_;
    QPushButton* add_;
    QPushButton* network_;
    QStackedWidget* results_;
    BlocksView* view_;
    JobSheet sheet_;
    /// None for the latest.
    std::optional<RunId> wanted_;
    bool isAsked_ = false;
    std::function<void()> waiting_;
    QTimer timer_;
    Background reader_;
};

} // namespace fg
