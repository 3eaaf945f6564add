#pragma once

#include "core/terms/sections.h"

#include <QWidget>

class QCheckBox;
class QPushButton;

namespace fg {

class Pages;
class TermBook;

/// The report's sections: which are in it, and on what page.
class SectionList : public QWidget {
    Q_OBJECT

public:
    explicit SectionList(TermBook& book);

    void setPages(const Pages& pages);

signals:
    /// From 0.
    void pageWanted(int page);

private:
    struct Row {
        SectionName section;
        QCheckBox* included = nullptr;
        QPushButton* link = nullptr;
        int page = -1;
    };

    void follow();
    void save();

    TermBook* book_;
    std::vector<Row> rows_;
};

} // namespace fg
