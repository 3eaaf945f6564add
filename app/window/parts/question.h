#pragma once

#include <QDialog>

namespace fg {

struct QuestionText {
    QString heading;
    QString body;
    QString accept;
    QString decline;
};

/// A dialog with two answers, all in plain text. It deletes itself when closed.
class Question : public QDialog {
    Q_OBJECT

public:
    /// With a `field` to fill in, Enter accepts. Without one it declines, so that a stray key press does no harm.
    Question(QWidget* parent, const QuestionText& text, QWidget* field = nullptr);
};

} // namespace fg
