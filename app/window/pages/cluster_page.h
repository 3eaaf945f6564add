#pragma once

#include "app/window/work/background.h"
#include "core/decision/topics.h"

#include <QStackedWidget>

class QButtonGroup;
class QPushButton;

namespace fg {

class BlocksView;
class Documents;

/// Does it hold up on a cluster? Scaling, each node, interference and failure.
class ClusterPage : public QStackedWidget {
    Q_OBJECT

public:
    explicit ClusterPage(Documents& documents);

signals:
    void evaluationWanted();
    void comparisonWanted(const std::string& key);
    void planPageWanted();
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Sheet {
        BlocksView* view = nullptr;
        QWidget* empty = nullptr;
        /// Whether it has been read from this evaluation, and since its last change.
        bool read = false;
        bool fresh = false;
    };

    QWidget* makeContent();
    [[nodiscard]] Sheet& sheet();
    void forget();
    void follow();
    void read();
    void showSheet();

    Documents* documents_;
    std::vector<Sheet> sheets_;
    QButtonGroup* segments_;
    QPushButton* copy_;
    QStackedWidget* results_;
    Background reader_;
};

} // namespace fg
