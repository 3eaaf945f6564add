#include "app/window/plan/table_list.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/plan/table_form.h"
#include "core/measure/text.h"
#include "core/plan/editing.h"
#include "core/plan/term_fields.h"

#include <QCoreApplication>

namespace fg {
namespace {

/// A plan may have thousands of [[node]]s, but then a program wrote it.
constexpr std::size_t mostCards = 256;

/// What the card is called, and the rest of its keys in brief.
std::pair<QString, QString> captionOf(const OutlineTable& table)
{
    if (termTable(table.ref.name) != nullptr) {
        const auto [title, rest] = termCaption(table);
        return {qtText(printable(title, 200)), qtText(printable(rest, 400))};
    }
    const OutlineEntry* naming = nullptr;
    for (const char* key : {"kind", "preset", "inventory", "host", "name"}) {
        naming = table.text(key).empty() ? naming : table.find(key);
    }
    std::vector<std::string> rest;
    for (const OutlineEntry& entry : table.entries) {
        if (&entry != naming && !table.text(entry.key).empty()) {
            rest.push_back(entry.key + " " + join(entry.values, ", "));
        }
    }
    return {qtText(printable(naming != nullptr ? join(naming->values, ", ") : "New " + table.ref.name, 200)),
            qtText(printable(join(rest, " · "), 400))};
}

} // namespace

class TableCard : public QFrame {
public:
    TableCard(PlanModel& model, TableRef table) : model_(&model), table_(std::move(table))
    {
        setRole(*this, "panel");
        header_->setMinimumHeight(32);
        arrow_->setFixedWidth(12);
        summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QHBoxLayout* caption = makeRow(8, header_);
        caption->setContentsMargins(6, 0, 6, 0);
        caption->addWidget(arrow_);
        caption->addWidget(name_);
        caption->addWidget(summary_, 1);
        QHBoxLayout* top = makeRow(6);
        top->addWidget(header_, 1);
        top->addWidget(remove_);
        column_->setContentsMargins(6, 4, 8, 4);
        column_->addLayout(top);
        connect(header_, &QPushButton::clicked, this, [this] { setOpen(form_ == nullptr); });
        connect(remove_, &QPushButton::clicked, this,
                [this] { model_->apply([this](const std::string& text) { return withoutTable(text, table_); }); });
    }

    void follow()
    {
        const auto [name, summary] = captionOf(model_->outline().table(table_));
        const bool isAtFault = model_->problemIn(table_) != nullptr;
        name_->setText((isAtFault ? "✕ " : "") + name);
        setTone(*name_, isAtFault ? Tone::Bad : Tone::Plain);
        summary_->setText(form_ == nullptr ? summary : QString());
        arrow_->setText(form_ == nullptr ? "▸" : "▾");
        setAccessibleName(qtText(table_.name) + " " + QString::number(table_.index + 1));
        header_->setAccessibleName(name);
        header_->setAccessibleDescription(form_ == nullptr ? "closed" : "open");
        remove_->setAccessibleName("Remove " + name);
        if (isAtFault && !std::exchange(wasAtFault_, true)) {
            setOpen(true);
        }
        wasAtFault_ = isAtFault;
    }

    void setOpen(bool open)
    {
        if (open && form_ == nullptr) {
            form_ = new TableForm(*model_, table_);
            form_->setContentsMargins(8, 0, 4, 6);
            column_->addWidget(form_);
            form_->show();
        } else if (!open) {
            delete std::exchange(form_, nullptr);
        }
        follow();
    }

    void reveal(std::string_view key)
    {
        setOpen(true);
        // The form must have its place before it can be scrolled to.
        for (QWidget* around = form_; around != nullptr; around = around->parentWidget()) {
            QCoreApplication::sendPostedEvents(around, QEvent::LayoutRequest);
            if (auto* area = qobject_cast<QScrollArea*>(around)) {
                const int half = area->viewport()->height() / 2;
                area->ensureVisible(0, mapTo(area->widget(), QPoint()).y() + half, 0, half);
            }
        }
        form_->focusField(key);
    }

private:
    PlanModel* model_;
    TableRef table_;
    QPushButton* header_ = makeButton("row", "");
    QLabel* arrow_ = new Line("text", Tone::Muted);
    QLabel* name_ = new Line("heading", Tone::Plain);
    QLabel* summary_ = new Line("small", Tone::Muted);
    QPushButton* remove_ = makeButton("link", "Remove");
    QVBoxLayout* column_ = makeColumn(4, this);
    TableForm* form_ = nullptr;
    bool wasAtFault_ = false;
};

TableList::TableList(PlanModel& model, std::string name, std::size_t fewEnoughToOpen)
    : model_(&model),
      name_(std::move(name)),
      fewEnoughToOpen_(fewEnoughToOpen),
      column_(makeColumn(8)),
      rest_(new Paragraph("text", Tone::Muted))
{
    QVBoxLayout* all = makeColumn(8, this);
    all->addLayout(column_);
    all->addWidget(rest_);
    connect(model_, &PlanModel::changed, this, &TableList::follow);
    follow();
}

void TableList::reveal(std::size_t index, std::string_view key)
{
    if (index < cards_.size()) {
        cards_[index]->reveal(key);
    }
}

void TableList::startOver()
{
    clearLayout(*column_);
    cards_.clear();
}

void TableList::follow()
{
    const std::size_t count = model_->outline().count(name_);
    while (cards_.size() > count) {
        column_->removeWidget(cards_.back());
        cards_.back()->hide();
        cards_.back()->deleteLater();
        cards_.pop_back();
    }
    while (cards_.size() < std::min(count, mostCards)) {
        cards_.push_back(new TableCard(*model_, {name_, cards_.size()}));
        column_->addWidget(cards_.back());
        cards_.back()->show();
        cards_.back()->setOpen(count <= fewEnoughToOpen_);
    }
    for (TableCard* card : cards_) {
        card->follow();
    }
    showText(*rest_, count > mostCards ? QString("%1 more are in the text.").arg(count - mostCards) : QString());
}

} // namespace fg
