#pragma once

#include "core/query/views.h"

#include <QFrame>

class QButtonGroup;
class QLabel;
class QVBoxLayout;

namespace fg {

/// The evaluation's title, the pages, and the candidates' legend.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    /// `menu` stands beside the program's name.
    explicit Sidebar(QWidget* menu);

    /// Pages are numbered from 0 as they are added. Ctrl with 1, 2, ... picks them.
    void addPage(const QString& name);
    void markPage(int page);
    void setTitle(const QString& title);
    void setCandidates(const std::vector<CandidateEntry>& candidates);

signals:
    void pagePicked(int page);

private:
    QLabel* title_;
    QLabel* titleRest_;
    QButtonGroup* pages_;
    QVBoxLayout* tabs_;
    QLabel* legendHeading_;
    QVBoxLayout* legend_;
};

} // namespace fg
