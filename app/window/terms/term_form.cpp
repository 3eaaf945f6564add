#include "app/window/terms/term_form.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/terms/discarding.h"
#include "app/window/terms/term_field.h"
#include "app/window/work/term_book.h"

#include <algorithm>

namespace fg {
namespace {

constexpr int labelWidth = 124;
constexpr int gap = 8;

/// Beneath the field, and a mistake across the whole form, as it has more to say.
void showRemark(QLabel& remark, Tone tone, const QString& text)
{
    setTone(remark, tone);
    remark.setContentsMargins(tone == Tone::Bad ? 0 : labelWidth + gap + 2, 0, 0, 2);
    showText(remark, text);
}

} // namespace

TermForm::TermForm(TermBook& book, TermPlace place, const TermFormOptions& options)
    : book_(&book),
      place_(std::move(place)),
      column_(makeColumn(6, this)),
      foot_(new QWidget),
      unsaved_(new Paragraph("small", Tone::Warning))
{
    for (const TermKey& key : termTable(place_.table)->keys) {
        if (options.only.empty() ? place_.fixed.contains(key.name) : std::ranges::count(options.only, key.name) == 0) {
            continue;
        }
        if (!key.heading.empty() && options.only.empty()) {
            auto* heading = new Line("section", Tone::Muted, qtText(key.heading).toUpper());
            heading->setContentsMargins(0, rows_.empty() ? 0 : 8, 0, 0);
            column_->addWidget(heading);
        }
        addRow(key, options.showsHelp);
    }
    QPushButton* revert = makeButton("link", "Discard");
    revert->setAccessibleName("Discard what is not saved");
    QHBoxLayout* foot = makeRow(gap, foot_);
    foot->addWidget(unsaved_, 1);
    foot->addWidget(revert, 0, Qt::AlignTop);
    column_->addWidget(foot_);
    foot_->hide();

    connect(revert, &QPushButton::clicked, this, [this] {
        focusField();
        setPlace(place_);
        askToDiscard(*this, *book_, place_, [this] { book_->revert(place_); });
    });
    connect(book_, &TermBook::edited, this, [this] {
        if (isVisible()) {
            follow();
        }
    });
    setPlace(place_);
}

void TermForm::addRow(const TermKey& key, bool showsHelp)
{
    const Row row{TermField::make(*book_, key), new Paragraph("small", Tone::Bad)};
    auto* label = new Paragraph("text", Tone::Plain, qtText(key.label));
    label->setTextInteractionFlags(Qt::NoTextInteraction);
    label->setToolTip(showsHelp ? QString() : literalToolTip(qtText(key.help)));
    const bool stacked = key.type == TermType::Prose;
    QBoxLayout* pair = stacked ? static_cast<QBoxLayout*>(makeColumn(4)) : makeRow(gap);
    if (!stacked) {
        label->setFixedWidth(labelWidth);
        label->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    }
    pair->addWidget(label);
    pair->addWidget(row.field, 1);
    column_->addLayout(pair);
    column_->addWidget(row.remark);
    if (showsHelp && !key.help.empty()) {
        auto* help = new Paragraph("small", Tone::Muted, qtText(key.help));
        help->setContentsMargins(stacked ? 0 : labelWidth + gap, 0, 0, 4);
        column_->addWidget(help);
    }
    rows_.push_back(row);
}

void TermForm::setPlace(TermPlace place)
{
    place_ = std::move(place);
    for (const Row& row : rows_) {
        row.field->setPlace(place_);
    }
    follow();
}

void TermForm::focusField(std::string_view key)
{
    const std::string wanted = key.empty() ? book_->problemOf(place_).value_or(TermProblem{}).key : std::string(key);
    const auto row = std::ranges::find(rows_, wanted, [](const Row& each) { return each.field->key().name; });
    if (!rows_.empty()) {
        (row != rows_.end() ? *row : rows_.front()).field->setFocus();
    }
}

void TermForm::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void TermForm::resizeEvent(QResizeEvent* /*event*/)
{
    follow();
}

void TermForm::follow()
{
    const std::optional<TermProblem> problem = book_->problemOf(place_);
    QString why = problem ? ": " + qtText(problem->labelled) : QString();
    for (const auto& [field, remark] : rows_) {
        field->follow();
        const TermKey& key = field->key();
        const bool isAtFault = problem && problem->key == key.name;
        // What has not been reached yet is no mistake.
        const bool isMissing = isAtFault && !book_->typed(place_).values.contains(key.name);
        const QString own = field->problem();
        if (!own.isEmpty()) {
            showRemark(*remark, Tone::Bad, "✕ " + capitalised(own));
        } else if (isMissing) {
            showRemark(*remark, Tone::Warning, capitalised(qtText(problem->message)));
        } else {
            showRemark(*remark, Tone::Muted, field->aside());
        }
        field->focusProxy()->setAccessibleDescription(own.isEmpty() ? qtText(key.help) : own);
        if (isAtFault && (isMissing || !own.isEmpty())) {
            why = " until “" + qtText(key.label) + (isMissing ? "” is filled in." : "” is mended.");
        }
    }
    foot_->setHidden(!problem);
    unsaved_->setText("⚠ Not saved" + why);
}

} // namespace fg
