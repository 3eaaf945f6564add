#pragma once

#include "app/window/work/background.h"
#include "core/query/evidence.h"

#include <QWidget>

class QPushButton;
class QScrollArea;
class QVBoxLayout;

namespace fg {

class Notes;
class TimeCursor;
struct QuestionText;

/// What there is to say about a run, and what people add to it: notes, and its exclusion.
class RunMargin : public QWidget {
    Q_OBJECT

public:
    /// A new note goes where the cursor was last.
    explicit RunMargin(const TimeCursor& cursor);

    void setRun(const std::filesystem::path& evaluation, const RunDetail& run);
    /// The causes and alerts of the run that is set, which take longer to find.
    void setFindings(std::vector<RunDetail::Statement> findings);

signals:
    void written();
    void failed(const QString& message);

private:
    using Write = std::function<void(const std::string& text)>;

    void showStatements();
    void showNotes();
    void toggleExclusion();
    void askForNote();
    void askToRemove(const RunNote& note);
    /// What was typed stays in `draft` until it has been written.
    void ask(const QuestionText& question, const QString& label, QString& draft, const Write& save);
    void write(std::function<void()> work, QString* draft = nullptr);

    std::filesystem::path evaluation_;
    RunDetail run_;
    std::vector<RunDetail::Statement> findings_;
    double moment_ = 0;
    QString reason_;
    QString note_;
    Notes* statements_;
    QVBoxLayout* notes_;
    QScrollArea* scrolling_;
    QPushButton* exclude_;
    /// It answers only its newest request, so nothing is asked of it while it is busy.
    Background writer_;
};

} // namespace fg
