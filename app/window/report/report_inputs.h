#pragma once

#include <QWidget>

class QButtonGroup;
class QHBoxLayout;
class QStackedWidget;

namespace fg {

class SectionList;
class TermBook;

/// What the user puts into the report: the decision, the sections, pinned figures and vendors' responses.
class ReportInputs : public QWidget {
public:
    explicit ReportInputs(TermBook& book);

    [[nodiscard]] SectionList& sections() const { return *sections_; }

private:
    void addPart(const QString& name, QWidget* part);

    QButtonGroup* tabs_;
    QHBoxLayout* segments_;
    QStackedWidget* parts_;
    SectionList* sections_;
};

} // namespace fg
