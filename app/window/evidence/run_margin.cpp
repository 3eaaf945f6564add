#include "app/window/evidence/run_margin.h"

#include "app/window/evidence/cells_model.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/notes.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "core/store/margin.h"
#include "plots/axes.h"
#include "plots/time_cursor.h"

#include <QLineEdit>

#include <cmath>
#include <ranges>

namespace fg {

RunMargin::RunMargin(const TimeCursor& cursor)
    : statements_(new Notes("Caveats and origin")), exclude_(makeButton("smallButton", "Exclude…"))
{
    auto* list = new QWidget;
    notes_ = makeColumn(4, list);
    notes_->setAlignment(Qt::AlignTop);
    scrolling_ = makeScrolling(list);
    QPushButton* add = makeButton("smallButton", "Add a note…");
    QHBoxLayout* buttons = makeRow(8);
    buttons->addWidget(add);
    buttons->addWidget(exclude_);
    QVBoxLayout* column = makeColumn(8, this);
    column->addLayout(buttons);
    column->addWidget(statements_, 1);
    column->addWidget(scrolling_);

    connect(add, &QPushButton::clicked, this, &RunMargin::askForNote);
    connect(exclude_, &QPushButton::clicked, this, &RunMargin::toggleExclusion);
    connect(&cursor, &TimeCursor::moved, this, [this, &cursor] { moment_ = cursor.time().value_or(moment_); });
    connect(&writer_, &Background::failed, this, &RunMargin::failed);
}

void RunMargin::setRun(const std::filesystem::path& evaluation, const RunDetail& run)
{
    if (evaluation != evaluation_ || run.key != run_.key) {
        moment_ = 0;
        reason_.clear();
        findings_.clear();
    }
    const bool sameNotes = run.notes == run_.notes;
    evaluation_ = evaluation;
    run_ = run;
    showStatements();
    exclude_->setText(run.exclusion ? "Undo the exclusion" : "Exclude…");
    scrolling_->setHidden(run.notes.empty());
    if (!sameNotes) {
        showNotes();
    }
}

void RunMargin::setFindings(std::vector<RunDetail::Statement> findings)
{
    findings_ = std::move(findings);
    showStatements();
}

void RunMargin::showStatements()
{
    std::vector<RunDetail::Statement> all = run_.statements;
    // After the verdict and the caveats, and before what is no reason for doubt.
    const auto plain = std::ranges::find(all | std::views::drop(1), Concern::None, &RunDetail::Statement::concern);
    all.insert(plain, findings_.begin(), findings_.end());
    std::vector<Note> statements;
    statements.reserve(all.size());
    for (const auto& [concern, heading, body] : all) {
        statements.push_back({.tone = toneOf(concern), .heading = signedText(heading, concern), .body = qtText(body)});
    }
    statements_->setNotes(std::move(statements));
}

void RunMargin::showNotes()
{
    clearLayout(*notes_);
    QWidget* last = statements_;
    for (const RunNote& note : run_.notes) {
        const QString time = qtText(clockText(std::round(toSeconds(note.at) * 10) / 10));
        QPushButton* remove = makeButton("link", "Remove");
        remove->setAccessibleName("Remove the note at " + time);
        connect(remove, &QPushButton::clicked, this, [this, note] { askToRemove(note); });
        auto* row = new QWidget;
        QHBoxLayout* parts = makeRow(8, row);
        parts->addWidget(new Line("small", Tone::Warning, "▼ " + time), 0, Qt::AlignTop);
        parts->addWidget(new Paragraph("small", Tone::Plain, qtText(note.text)), 1);
        parts->addWidget(remove, 0, Qt::AlignTop);
        notes_->addWidget(row);
        setTabOrder(std::exchange(last, remove), remove);
    }
    scrolling_->setFixedHeight(std::min(40 * static_cast<int>(run_.notes.size()) + 8, 120));
}

void RunMargin::toggleExclusion()
{
    const RunId id = run_.key.run;
    if (run_.exclusion) {
        // Excluding it again starts from the same words.
        reason_ = qtText(*run_.exclusion);
        write([file = evaluation_, id] { setExclusion(file, id, std::nullopt); });
        return;
    }
    ask({.heading = QString("Exclude run %1?").arg(id),
         .body = qtText(run_.title) + "\n\nIt leaves every comparison, but stays in this list, and Compare names it "
                                      "with your reason. You can undo this.",
         .accept = "Exclude",
         .decline = "Cancel"},
        "Reason", reason_, [file = evaluation_, id](const std::string& reason) { setExclusion(file, id, reason); });
}

void RunMargin::askForNote()
{
    const RunNote note{.run = run_.key.run, .at = Duration(std::llround(moment_ * 1e9))};
    ask({.heading = "Add a note at " + qtText(clockText(moment_)),
         .body = "It is kept in the evaluation. For another moment, point at it on a heat map first.",
         .accept = "Add",
         .decline = "Cancel"},
        "Note", note_, [file = evaluation_, note](const std::string& text) {
            RunNote written = note;
            written.text = text;
            addNote(file, written);
        });
}

void RunMargin::askToRemove(const RunNote& note)
{
    auto* question = new Question(
        this, {.heading = "Remove this note?", .body = qtText(note.text), .accept = "Remove", .decline = "Keep"});
    connect(question, &QDialog::accepted, this,
            [this, file = evaluation_, uuid = note.uuid] { write([file, uuid] { removeNote(file, uuid); }); });
    question->open();
}

void RunMargin::ask(const QuestionText& question, const QString& label, QString& draft, const Write& save)
{
    auto* field = new QLineEdit(draft);
    setRole(*field, "field");
    field->setAccessibleName(label);
    field->setPlaceholderText(label);
    auto* dialog = new Question(this, question, field);
    const QList<QPushButton*> buttons = dialog->findChildren<QPushButton*>();
    QPushButton* accept = *std::ranges::find_if(buttons, &QPushButton::isDefault);
    const auto follow = [accept, field] { accept->setEnabled(!field->text().trimmed().isEmpty()); };
    connect(field, &QLineEdit::textChanged, dialog, follow);
    follow();
    connect(dialog, &QDialog::accepted, this, [this, field, &draft, save] {
        draft = field->text().trimmed();
        write([save, text = draft.toStdString()] { save(text); }, &draft);
    });
    dialog->open();
}

void RunMargin::write(std::function<void()> work, QString* draft)
{
    if (writer_.busy()) {
        emit failed("cannot save this change: the last one is still being saved. Try again in a moment.");
        return;
    }
    writer_.request(
        [work = std::move(work)] {
            work();
            return true;
        },
        [this, draft](bool /*done*/) {
            if (draft != nullptr) {
                draft->clear();
            }
            emit written();
        });
}

} // namespace fg
