#include "app/window/terms/term_list.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/sight.h"
#include "app/window/parts/text.h"
#include "app/window/terms/removing.h"
#include "app/window/terms/term_form.h"
#include "app/window/work/term_book.h"
#include "core/measure/text.h"
#include "core/terms/identity.h"

#include <algorithm>

namespace fg {

class TermCard : public QFrame {
public:
    TermCard(TermList& list, TermPlace place) : list_(&list), place_(std::move(place))
    {
        setRole(*this, "panel");
        header_->setMinimumHeight(30);
        arrow_->setFixedWidth(12);
        title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QHBoxLayout* caption = makeRow(6, header_);
        caption->setContentsMargins(6, 0, 6, 0);
        caption->addWidget(arrow_);
        caption->addWidget(title_, 1);
        caption->addWidget(unsaved_);
        column_->setContentsMargins(4, 3, 4, 3);
        column_->addWidget(header_);
        connect(header_, &QPushButton::clicked, this, [this] { list_->open(body_ == nullptr ? this : nullptr); });
    }

    [[nodiscard]] const TermPlace& place() const { return place_; }
    /// Null while it is closed.
    [[nodiscard]] TermForm* form() const { return body_ != nullptr ? form_ : nullptr; }

    void follow()
    {
        const TermBook& book = *list_->book_;
        const Term term = book.typed(place_);
        const bool hasProblem = book.problemOf(place_).has_value();
        title_->setText(qtText(printable(titleOf(term), 300)));
        unsaved_->setVisible(hasProblem);
        arrow_->setText(body_ == nullptr ? "▸" : "▾");
        header_->setAccessibleName(title_->text());
        header_->setAccessibleDescription(QString(body_ == nullptr ? "Closed" : "Open") +
                                          (hasProblem ? ", and not saved." : "."));
        if (body_ != nullptr) {
            const bool isSound = !hasProblem && !term.values.empty();
            inAdvance_->setVisible(std::ranges::count(book.setInAdvance(), place_.id) > 0);
            act_->setEnabled(isSound);
            duplicate_->setEnabled(isSound && book.obstacle().empty());
            remove_->setEnabled(book.obstacle().empty());
        }
    }

    void setOpen(bool open)
    {
        if (open && body_ == nullptr) {
            makeBody();
        } else if (!open && body_ != nullptr) {
            if (body_->isAncestorOf(window()->focusWidget())) {
                header_->setFocus();
            }
            body_->hide();
            std::exchange(body_, nullptr)->deleteLater();
        }
        follow();
    }

private:
    void makeBody()
    {
        const TermListOptions& options = list_->options_;
        body_ = new QWidget;
        form_ = new TermForm(*list_->book_, place_, {.only = options.only});
        inAdvance_ = new Paragraph("small", Tone::Warning,
                                   "⚠ This was set before runs that it judges. Change more than its name or note, and "
                                   "it is “set after the runs” for good. To try another limit, press Duplicate.");
        act_ = makeButton("smallButton", options.action);
        duplicate_ = makeButton("link", "Duplicate");
        remove_ = makeButton("link", "Remove");
        QHBoxLayout* actions = makeRow(2);
        actions->addWidget(act_);
        actions->addStretch();
        actions->addWidget(duplicate_);
        actions->addWidget(remove_);
        QVBoxLayout* parts = makeColumn(8, body_);
        parts->setContentsMargins(8, 2, 6, 5);
        parts->addWidget(form_);
        // At the end of a long form, nobody would find it.
        parts->insertLayout(options.act ? 0 : 1, actions);
        parts->insertWidget(0, inAdvance_);
        act_->setHidden(!options.act);
        duplicate_->setHidden(!options.adds);
        column_->addWidget(body_);
        body_->show();
        connect(act_, &QPushButton::clicked, this, [this] {
            list_->book_->commit(place_);
            if (!list_->book_->problemOf(place_)) {
                list_->options_.act(list_->book_->typed(place_));
            }
        });
        connect(duplicate_, &QPushButton::clicked, this, [this] { list_->duplicate(place_); });
        connect(remove_, &QPushButton::clicked, this, [this] { askToRemove(*list_, *list_->book_, place_); });
    }

    TermList* list_;
    TermPlace place_;
    QPushButton* header_ = makeButton("row", "");
    QLabel* arrow_ = new Line("text", Tone::Muted);
    QLabel* title_ = new Line("strong", Tone::Plain);
    QLabel* unsaved_ = new Line("tag", Tone::Warning, "not saved");
    QVBoxLayout* column_ = makeColumn(2, this);
    QWidget* body_ = nullptr;
    TermForm* form_ = nullptr;
    QLabel* inAdvance_ = nullptr;
    QPushButton* act_ = nullptr;
    QPushButton* duplicate_ = nullptr;
    QPushButton* remove_ = nullptr;
};

TermList::TermList(TermBook& book, const std::string& table, TermListOptions options)
    : book_(&book),
      table_(termTable(table)),
      options_(std::move(options)),
      column_(makeColumn(6)),
      empty_(new Paragraph("small", Tone::Muted, options_.whenEmpty)),
      add_(makeButton("smallButton", "Add a " + qtText(table_->label).toLower()))
{
    QVBoxLayout* all = makeColumn(8, this);
    all->addWidget(empty_);
    all->addWidget(add_, 0, Qt::AlignLeft);
    all->addLayout(column_);
    add_->setHidden(!options_.adds);
    connect(add_, &QPushButton::clicked, this, &TermList::add);
    connect(book_, &TermBook::edited, this, &TermList::follow);
    follow();
}

void TermList::add()
{
    // One that is still blank will do.
    const auto blank =
        std::ranges::find_if(cards_, [&](const TermCard* card) { return book_->typed(card->place()).values.empty(); });
    reveal(blank != cards_.end() ? (*blank)->place() : book_->add(std::string(table_->name)));
}

void TermList::reveal(const TermPlace& place, std::string_view key)
{
    if (const auto card = std::ranges::find(cards_, place, &TermCard::place); card != cards_.end()) {
        TermCard& found = **card;
        open(&found);
        bringIntoSight(found);
        found.form()->focusField(key);
    }
}

void TermList::open(const TermCard* card)
{
    // Closing one commits it, and the cards follow the book.
    for (TermCard* each : std::vector(cards_)) {
        each->setOpen(each == card);
    }
}

void TermList::duplicate(const TermPlace& place)
{
    TermValues values = book_->typed(place).values;
    if (const auto name = values.find("name"); name != values.end()) {
        name->second += " (copy)";
    }
    const TermPlace copy = book_->add(place.table, values);
    book_->commit(copy);
    reveal(copy);
}

void TermList::follow()
{
    const std::vector<TermPlace> places = book_->listOf(table_->name);
    std::vector<TermCard*> gone;
    if (!std::ranges::equal(cards_, places, {}, &TermCard::place)) {
        gone = std::exchange(cards_, {});
        for (const TermPlace& place : places) {
            const auto same = std::ranges::find(gone, place, &TermCard::place);
            TermCard* card = cards_.emplace_back(same != gone.end() ? *same : new TermCard(*this, place));
            std::erase(gone, card);
            column_->removeWidget(card);
            column_->addWidget(card);
            card->show();
        }
    }
    for (TermCard* card : cards_) {
        card->follow();
    }
    empty_->setHidden(!cards_.empty() || empty_->text().isEmpty());
    add_->setEnabled(book_->obstacle().empty());
    for (TermCard* card : gone) {
        if (card->isAncestorOf(window()->focusWidget())) {
            add_->setFocus();
        }
        card->hide();
        card->deleteLater();
    }
}

} // namespace fg
