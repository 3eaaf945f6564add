#pragma once

#include <QPlainTextEdit>

namespace fg {

class TomlHighlighter;

/// The plan as TOML, with the lines numbered. Lines count from 1, and 0 is none.
class PlanText : public QPlainTextEdit {
public:
    explicit PlanText(QTextDocument& text);

    /// Brings the line into sight and marks it, without taking the focus.
    void pointAt(int line);
    void markProblem(int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    /// A file that is dropped here is one to open, and not its address to insert.
    [[nodiscard]] bool canInsertFromMimeData(const QMimeData* source) const override;

private:
    void placeGutter();
    void paintGutter();
    void markLines();

    TomlHighlighter* highlighter_;
    QWidget* gutter_;
    int problemLine_ = 0;
};

} // namespace fg
