#pragma once

#include "app/window/work/term_filing.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace fg {

class TermBook;
class TermField;

struct TermFormOptions {
    /// The keys to show, in the table's order. Without any, all but those that the place fixes.
    std::vector<std::string> only;
    /// Each key's help stands beneath its field. Otherwise it is a tool tip, and for a HelpStrip to show.
    bool showsHelp = false;
};

/// The fields of one term, as its table describes them. What is typed is checked and saved by the book.
///
///     new TermForm(book, {.table = "report"}, {.only = {"decision", "logo"}})
class TermForm : public QWidget {
public:
    TermForm(TermBook& book, TermPlace place, const TermFormOptions& options = {});

    /// Another of the same table.
    void setPlace(TermPlace place);
    [[nodiscard]] const TermPlace& place() const { return place_; }
    /// Without such a key, the field that has a problem, or else the first.
    void focusField(std::string_view key = {});

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Row {
        TermField* field;
        QLabel* remark;
    };

    void addRow(const TermKey& key, bool showsHelp);
    void follow();

    TermBook* book_;
    TermPlace place_;
    QVBoxLayout* column_;
    std::vector<Row> rows_;
    /// Says that it is not saved, and why if no field does.
    QWidget* foot_;
    QLabel* unsaved_;
};

} // namespace fg
