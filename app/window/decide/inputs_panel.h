#pragma once

#include "app/window/decide/subjects.h"
#include "core/terms/term.h"

#include <QFrame>

#include <functional>

class QButtonGroup;
class QLabel;
class QStackedWidget;

namespace fg {

class TermBook;

/// What is entered for one subject, with the help of whichever field has the focus.
class InputsPanel : public QFrame {
public:
    /// `picked` is told when the user turns to another sheet.
    InputsPanel(TermBook& book, const DecideSubject& subject, std::function<void(const Term&)> testClaim,
                const std::function<void(int sheet)>& picked);

    /// Whether it has the field, or without a key any field of that table.
    static bool has(const DecideSubject& subject, std::string_view table, std::string_view key);
    /// Gives the focus to the term's field. `key` may be empty.
    void reveal(const Term& term, std::string_view key);
    /// Gives it to the first field, of a new term if that is in a list.
    void begin();
    /// The one that is shown.
    [[nodiscard]] int sheet() const;

private:
    struct Input {
        const SubjectInput* about;
        int sheet;
        /// A term without an id or values stands for a new one.
        std::function<void(const Term&, std::string_view key)> reveal;
    };

    QWidget* makeSheet(const SubjectSheet& sheet);
    QWidget* makeInput(const SubjectInput& about);
    void turnTo(int sheet);
    void showHelp(const QWidget* focused);

    TermBook* book_;
    std::function<void(const Term&)> testClaim_;
    std::vector<Input> inputs_;
    QButtonGroup* tabs_;
    QStackedWidget* sheets_;
    QLabel* help_;
};

} // namespace fg
