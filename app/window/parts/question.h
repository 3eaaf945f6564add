#pragma once

#include <QDialog>

namespace fg {

struct QuestionText {
    QString heading;
    QString body;
    QString accept;
    QString decline;
    /// A third answer, if there is one. It ends the dialog with `Question::otherAnswer`.
    QString other;
};

/// A dialog with two or three answers, all in plain text. It deletes itself when closed.
class Question : public QDialog {
    Q_OBJECT

public:
    static constexpr int otherAnswer = 2;

    /// With a `field` to fill in, Enter accepts. Without one, or with one that is only to be read, it declines, so
    /// that a stray key press does no harm.
    Question(QWidget* parent, const QuestionText& text, QWidget* field = nullptr);
};

/// A field that is only to be read, with a paragraph for each item.
QWidget* makeListing(const QString& name, const std::vector<std::string>& items);

} // namespace fg
