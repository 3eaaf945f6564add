#pragma once

#include "app/window/work/background.h"
#include "core/record/run.h"

#include <QWidget>

#include <filesystem>

class QLineEdit;
class QPushButton;

namespace fg {

/// Writes a note on the run. It belongs to the moment at which the typing began.
class NoteField : public QWidget {
    Q_OBJECT

public:
    struct Moment {
        std::filesystem::path evaluation;
        RunId run = 0;
        RunTime at{};
    };

    NoteField();

    /// Without one, there is nothing to write a note on.
    void setMoment(std::optional<Moment> now);

signals:
    void added();
    /// The text stays in the field.
    void failed(const QString& message);

private:
    void pin();
    void add();
    void showState();

    QLineEdit* text_;
    QPushButton* add_;
    std::optional<Moment> now_;
    std::optional<Moment> pinned_;
    Background writer_;
};

} // namespace fg
