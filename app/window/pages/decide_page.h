#pragma once

#include "app/window/work/background.h"
#include "core/decision/topics.h"

#include <QStackedWidget>

class QButtonGroup;
class QLabel;
class QPushButton;
class QTimer;

namespace fg {

class BlocksView;
class ClaimTester;
class Documents;
class InputsPanel;
class TermBook;
struct Term;

/// What should we buy? Each subject's figures, and beside them what the user enters for it.
class DecidePage : public QStackedWidget {
    Q_OBJECT

public:
    DecidePage(Documents& documents, TermBook& book);

    /// A plan that is running cannot take the workload of a claim.
    void setPlanRunning(bool running) { planRunning_ = running; }
    void showClaims();

signals:
    void evaluationWanted();
    void newEvaluationWanted();
    void comparisonWanted(const std::string& key);
    /// To show this one of the draft's workloads.
    void planPageWanted(std::size_t workload);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    /// A subject's widgets, which are made when it is first shown.
    struct Desk {
        BlocksView* view = nullptr;
        QWidget* empty = nullptr;
        InputsPanel* inputs = nullptr;
        /// None until it has been read from this evaluation.
        std::optional<Topic> topic;
        bool stale = true;
    };

    QWidget* makeNothingOpen();
    QWidget* makeContent();
    QLayout* makeBar();
    void furnish(int subject);
    void turnTo(int subject);
    [[nodiscard]] Desk& desk();
    void forget();
    void follow();
    void read();
    void take(Topic topic);
    void showTopic();
    void showNotices();
    void followLink(const doc::Link& link, const QStringList& labels);
    void reveal(const Term& term, std::string_view key);
    void testClaim(const Term& claim);

    Documents* documents_;
    TermBook* book_;
    ClaimTester* tester_;
    std::vector<Desk> desks_;
    QButtonGroup* segments_;
    QLabel* working_;
    QTimer* slow_;
    QPushButton* gaps_;
    QPushButton* unsaved_;
    QPushButton* copy_;
    QPushButton* showInputs_;
    QFrame* notice_;
    QLabel* noticeText_;
    QPushButton* takeIn_;
    QStackedWidget* results_;
    QStackedWidget* inputs_;
    bool planRunning_ = false;
    Background reader_;
};

} // namespace fg
