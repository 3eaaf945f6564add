#include "app/window/replay/agenda_dialog.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "plots/theme.h"

#include <QLineEdit>
#include <QListWidget>

namespace fg {

void askForBookmarkNote(QWidget& parent, const QString& note, const std::function<void(const QString&)>& then)
{
    auto* field = new QLineEdit(note);
    setRole(*field, "field");
    field->setAccessibleName("Note");
    field->setMaxLength(500);
    auto* question = new Question(parent.window(),
                                  {.heading = "Bookmark",
                                   .body = "What should the room see here? The view and the note are kept in the "
                                           "evaluation, and the arrow keys walk through all bookmarks.",
                                   .accept = "Keep",
                                   .decline = "Cancel"},
                                  field);
    QObject::connect(question, &QDialog::accepted, &parent, [field, then] { then(field->text().trimmed()); });
    question->open();
}

QString titleOf(const Bookmark& bookmark, const Disguise& disguise)
{
    const Viewpoint view = viewpointOf(bookmark.view);
    return qtText(disguise.words(bookmark.note.empty() ? view.workload + " · " + view.scale : bookmark.note));
}

AgendaDialog::AgendaDialog(QWidget* parent, BookmarkAgenda& agenda, const std::optional<Disguise>& disguise)
    : QDialog(parent),
      agenda_(&agenda),
      disguise_(disguise.value_or(Disguise())),
      list_(new QListWidget),
      empty_(new Paragraph("text", Tone::Muted,
                           "There are no bookmarks yet. Set up a view on Compare, and press B to keep it."))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Agenda – feedgauge");
    setRole(*this, "page");
    setRole(*list_, "table");
    list_->setAccessibleName("Bookmarks");
    list_->setSpacing(4);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setMinimumSize(scaled(560), scaled(240));

    const auto go = [this](std::size_t place) {
        accept();
        agenda_->goTo(place);
    };
    connect(list_, &QListWidget::itemDoubleClicked, this, [this, go] { go(list_->currentRow()); });
    QHBoxLayout* buttons = makeRow(8);
    addButton(*buttons, "Show", go);
    addButton(*buttons, "Earlier", [this](std::size_t place) { agenda_->move(place, place == 0 ? 0 : place - 1); });
    addButton(*buttons, "Later", [this](std::size_t place) {
        agenda_->move(place, std::min(place + 1, agenda_->bookmarks().size() - 1));
    });
    addButton(*buttons, "Reword…", [this](std::size_t place) {
        askForBookmarkNote(*this, qtText(agenda_->bookmarks().at(place).note), [this, place](const QString& note) {
            if (place < agenda_->bookmarks().size()) {
                agenda_->rewrite(place, note);
            }
        });
    });
    if (disguise) {
        buttons_.back()->hide();
    }
    addButton(*buttons, "Remove", [this](std::size_t place) { agenda_->remove(place); });
    buttons->addStretch();
    QPushButton* close = makeButton("button", "Close");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    buttons->addWidget(close);

    QVBoxLayout* column = makeColumn(14, this);
    column->setContentsMargins(24, 20, 24, 20);
    column->addWidget(new Line("headline", Tone::Plain, "Agenda"));
    column->addWidget(empty_);
    column->addWidget(list_, 1);
    column->addLayout(buttons);

    connect(agenda_, &BookmarkAgenda::changed, this, &AgendaDialog::showBookmarks);
    showBookmarks();
    list_->setCurrentRow(static_cast<int>(agenda_->current().value_or(0)));
}

void AgendaDialog::addButton(QLayout& layout, const QString& text, const std::function<void(std::size_t)>& action)
{
    QPushButton* button = makeButton("button", text);
    connect(button, &QPushButton::clicked, this, [this, action] {
        if (list_->currentRow() >= 0) {
            action(list_->currentRow());
        }
    });
    layout.addWidget(button);
    buttons_.push_back(button);
}

void AgendaDialog::showBookmarks()
{
    const QVariant chosen = list_->currentItem() != nullptr ? list_->currentItem()->data(Qt::UserRole) : QVariant();
    int row = std::min(list_->currentRow(), static_cast<int>(agenda_->bookmarks().size()) - 1);
    list_->clear();
    for (const Bookmark& bookmark : agenda_->bookmarks()) {
        auto* item = new QListWidgetItem(QString::number(list_->count() + 1) + ".  " + titleOf(bookmark, disguise_));
        item->setData(Qt::UserRole, qtText(bookmark.uuid));
        row = item->data(Qt::UserRole) == chosen ? list_->count() : row;
        list_->addItem(item);
    }
    list_->setCurrentRow(row);
    empty_->setVisible(list_->count() == 0);
    for (QWidget* button : buttons_) {
        button->setEnabled(list_->count() > 0);
    }
}

} // namespace fg
