#pragma once

#include "app/window/parts/look.h"

#include <QTextEdit>

#include <vector>

namespace fg {

struct Note {
    Tone tone = Tone::Plain;
    QString heading;
    QString body;
    /// Rows of cells, beneath the body. The first is the heading.
    QList<QStringList> table;

    bool operator==(const Note&) const = default;
};

/// Notes of any length, which scroll and can be selected and copied.
class Notes : public QTextEdit {
    Q_OBJECT

public:
    explicit Notes(const QString& name);

    void setNotes(std::vector<Note> notes);
    /// Scrolls to it, unless the user has scrolled back.
    void add(const Note& note);

protected:
    void changeEvent(QEvent* event) override;

private:
    void write(const Note& note);
    void rewrite();

    std::vector<Note> notes_;
};

} // namespace fg
