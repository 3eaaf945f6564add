#pragma once

#include "app/window/work/term_filing.h"

#include <QWidget>

#include <functional>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace fg {

class TermBook;
class TermCard;

struct TermListOptions {
    /// Whether terms can be added and duplicated here.
    bool adds = true;
    /// As for a form.
    std::vector<std::string> only;
    /// Shown while there are none.
    QString whenEmpty;
    /// One more thing to do with a term that is saved, if `act` is set.
    QString action;
    std::function<void(const Term&)> act;
};

/// A table's terms as cards, of which one at a time opens to its form.
class TermList : public QWidget {
public:
    TermList(TermBook& book, const std::string& table, TermListOptions options = {});

    void add();
    /// Opens the card and gives it the focus.
    void reveal(const TermPlace& place, std::string_view key = {});

private:
    friend class TermCard;

    void follow();
    /// And closes the others.
    void open(const TermCard* card);
    void duplicate(const TermPlace& place);

    TermBook* book_;
    const TermTable* table_;
    TermListOptions options_;
    std::vector<TermCard*> cards_;
    QVBoxLayout* column_;
    QLabel* empty_;
    QPushButton* add_;
};

} // namespace fg
