#include "app/window/plan/field_row.h"

#include "app/window/parts/chevron.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "core/plan/term_fields.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>

namespace fg {
namespace {

constexpr int labelWidth = 128;
constexpr int termLabelWidth = 160;
constexpr int gap = 10;

} // namespace

FieldRow::FieldRow(PlanModel& model, TableRef table)
    : model_(&model),
      table_(std::move(table)),
      label_(new Line("text", Tone::Plain)),
      edit_(new QLineEdit),
      chooser_(edit_->addAction(chevronIcon(), QLineEdit::TrailingPosition)),
      help_(new Paragraph("small", Tone::Muted)),
      problem_(new Paragraph("small", Tone::Bad))
{
    setRole(*edit_, "field");
    setFocusProxy(edit_);
    edit_->installEventFilter(this);
    // The default would cut a long list of hosts short at the first key press.
    edit_->setMaxLength(static_cast<int>(largestPlan.count));
    edit_->setAcceptDrops(false);
    const int width = termTable(table_.name) != nullptr ? termLabelWidth : labelWidth;
    label_->setFixedWidth(width);
    help_->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    problem_->setContentsMargins(width + gap, 0, 0, 2);

    QHBoxLayout* row = makeRow(gap);
    row->addWidget(label_);
    row->addWidget(edit_, 4);
    row->addWidget(help_, 5);
    QVBoxLayout* column = makeColumn(4, this);
    column->addLayout(row);
    column->addWidget(problem_);

    connect(edit_, &QLineEdit::textEdited, this,
            [this](const QString& text) { model_->type(table_, Field(field_), text); });
    connect(chooser_, &QAction::triggered, this, &FieldRow::offerChoices);
}

void FieldRow::present(Field field, const OutlineEntry* entry, const PlanProblem* problem)
{
    field_ = std::move(field);
    label_->setText(qtText(field_.label));
    const std::string help = field_.readBack.empty() ? field_.help : "Read as " + field_.readBack + ". " + field_.help;
    help_->setText(qtText(help));
    chooser_->setVisible(!field_.choices.empty());
    edit_->setAccessibleName(qtText(field_.label));
    edit_->setAccessibleDescription(qtText(problem != nullptr ? problem->cause : help));
    edit_->setPlaceholderText(qtText(field_.placeholder));
    edit_->setToolTip(field_.setting != nullptr ? literalToolTip(qtText(field_.key + ": " + field_.setting->range()))
                                                : "");
    const QString text = entry != nullptr ? qtText(field_.shown(entry->values)) : QString();
    if (!model_->isTypingIn(table_, field_.key) && edit_->text() != text) {
        edit_->setText(text);
        edit_->setCursorPosition(edit_->hasFocus() ? static_cast<int>(text.size()) : 0);
    }
    setTone(*edit_, problem != nullptr ? Tone::Bad : Tone::Plain);
    showText(*problem_, problem != nullptr ? "✕ " + qtText(problem->cause) : QString());
}

bool FieldRow::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::FocusIn) {
        model_->pointAt(table_, field_.key);
    } else if (event->type() == QEvent::FocusOut && model_->isTypingIn(table_, field_.key)) {
        model_->endTyping();
    }
    return event->type() == QEvent::KeyPress && takeKey(dynamic_cast<const QKeyEvent&>(*event));
}

void FieldRow::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange) {
        chooser_->setIcon(chevronIcon());
    }
    QWidget::changeEvent(event);
}

bool FieldRow::takeKey(const QKeyEvent& key)
{
    if (key.matches(QKeySequence::Undo)) {
        model_->text().undo();
    } else if (key.matches(QKeySequence::Redo)) {
        model_->text().redo();
    } else if (key.key() == Qt::Key_Down && !field_.choices.empty()) {
        offerChoices();
    } else if (key.key() == Qt::Key_Return && field_.termKey != nullptr && field_.termKey->type == TermType::Prose) {
        edit_->insert(qtText(std::string(lineBreakSign)));
    } else {
        return false;
    }
    return true;
}

void FieldRow::offerChoices()
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    setRole(*menu, "menu");
    const auto offer = [&](const QString& text, const QString& value) {
        menu->addAction(literalButtonText(text), this, [this, value] {
            model_->endTyping();
            edit_->setText(value);
            model_->type(table_, Field(field_), value);
            model_->endTyping();
        });
    };
    for (const std::string& choice : field_.choices) {
        offer(qtText(choice), qtText(choice));
    }
    offer("Leave it out", {});
    menu->setMinimumWidth(edit_->width());
    menu->popup(edit_->mapToGlobal(edit_->rect().bottomLeft()));
}

} // namespace fg
