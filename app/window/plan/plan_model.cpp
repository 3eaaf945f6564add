#include "app/window/plan/plan_model.h"

#include "app/window/parts/text.h"
#include "core/plan/editing.h"
#include "core/plan/scenario_editing.h"
#include "core/plan/term_fields.h"
#include "core/plan/terms.h"

#include <QPlainTextDocumentLayout>
#include <QScopedValueRollback>

namespace fg {

PlanModel::PlanModel(Documents& documents) : documents_(&documents)
{
    text_.setDocumentLayout(new QPlainTextDocumentLayout(&text_));
    connect(&text_, &QTextDocument::contentsChanged, this, &PlanModel::takeText);
    connect(documents_, &Documents::draftReplaced, this, &PlanModel::startOver);
    connect(documents_, &Documents::draftChanged, this, &PlanModel::followDraft);
    startOver();
}

TermNames PlanModel::names() const
{
    TermNames known = documents_->plan() ? namesIn(documents_->plan()->plan) : TermNames();
    known.features = featuresIn(outline_);
    return known;
}

std::vector<std::string> PlanModel::singleWorkloads() const
{
    const std::optional<OpenPlan>& open = documents_->plan();
    return open ? workloadsForScenarios(open->plan) : std::vector<std::string>();
}

const PlanProblem* PlanModel::problemIn(const TableRef& table) const
{
    const std::optional<PlanProblem>& problem = documents_->problem();
    return problem && problem->table == table ? &*problem : nullptr;
}

void PlanModel::apply(const Edit& edit)
{
    endTyping();
    try {
        become(edit(current_), false);
    } catch (const BadInput& error) {
        emit failed(error.what());
    }
}

void PlanModel::type(const TableRef& table, const Field& field, const QString& typed)
{
    if (!isTypingIn(table, field.key)) {
        typing_ = Typing{table, field.key, current_};
    }
    const QScopedValueRollback editing(formIsEditing_, true);
    try {
        const std::string value = field.toml(typed.toStdString());
        const bool edited = become(value.empty() ? withoutValue(typing_->before, table, field.key)
                                                 : withValue(typing_->before, table, field.key, value),
                                   typing_->hasEdited);
        // A field that has gone with its key has ended the typing.
        if (typing_ && edited) {
            typing_->hasEdited = true;
        }
        pointAt(table, field.key);
    } catch (const BadInput& error) {
        endTyping();
        emit changed();
        emit failed(qtText(field.key + ": " + error.what()));
    }
}

bool PlanModel::isTypingIn(const TableRef& table, std::string_view key) const
{
    return typing_ && typing_->table == table && typing_->key == key;
}

void PlanModel::pointAt(const TableRef& table, std::string_view key)
{
    const OutlineTable found = outline_.table(table);
    const OutlineEntry* entry = found.find(key);
    emit pointedAt(static_cast<int>(entry != nullptr ? entry->line : found.line));
}

std::string PlanModel::plainText() const
{
    // toPlainText() would change some characters that a comment may have.
    return text_.toRawText().replace(QChar::ParagraphSeparator, '\n').toStdString();
}

bool PlanModel::become(const std::string& text, bool joinsLastStep)
{
    if (text == current_) {
        return false;
    }
    const QString from = qtText(current_);
    const QString to = qtText(text);
    const qsizetype shorter = std::min(from.size(), to.size());
    qsizetype head = 0;
    while (head < shorter && from[head] == to[head]) {
        ++head;
    }
    head -= head > 0 && from[head - 1].isHighSurrogate() ? 1 : 0;
    qsizetype tail = 0;
    while (head + tail < shorter && from[from.size() - 1 - tail] == to[to.size() - 1 - tail]) {
        ++tail;
    }
    tail -= tail > 0 && from[from.size() - tail].isLowSurrogate() ? 1 : 0;

    QTextCursor cursor(&text_);
    if (joinsLastStep) {
        cursor.joinPreviousEditBlock();
    } else {
        cursor.beginEditBlock();
    }
    cursor.setPosition(static_cast<int>(head));
    cursor.setPosition(static_cast<int>(from.size() - tail), QTextCursor::KeepAnchor);
    cursor.insertText(to.mid(head, to.size() - head - tail));
    cursor.endEditBlock();
    return true;
}

void PlanModel::takeText()
{
    std::string text = plainText();
    // Highlighting counts as a change too.
    if (text == current_) {
        return;
    }
    current_ = std::move(text);
    if (!formIsEditing_) {
        endTyping();
    }
    try {
        outline_ = outlineOf(current_);
        isToml_ = true;
    } catch (const BadInput&) {
        isToml_ = false;
    }
    documents_->edit(current_);
}

void PlanModel::followDraft()
{
    if (documents_->draft()) {
        become(documents_->draft()->text, false);
    }
    emit changed();
}

void PlanModel::startOver()
{
    outline_ = {};
    endTyping();
    become(documents_->draft() ? documents_->draft()->text : "", false);
    text_.clearUndoRedoStacks();
}

} // namespace fg
