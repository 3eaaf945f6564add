#include "app/window/terms/thresholds_dialog.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/terms/term_form.h"
#include "app/window/work/term_book.h"
#include "core/terms/tables.h"

#include <QDialog>

namespace fg {

void editThresholds(QWidget& parent, TermBook& book)
{
    const TermTable& table = alertsTable();
    const TermPlace place{.table = std::string(table.name)};
    auto* dialog = new QDialog(&parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(qtText(table.label));
    auto* form = new TermForm(book, place, {.showsHelp = true});
    QPushButton* done = makeButton("primary", "Done");
    QVBoxLayout* column = makeColumn(12, dialog);
    column->setContentsMargins(24, 20, 24, 20);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addStrut(460);
    column->addWidget(new Line("headline", Tone::Plain, qtText(table.label)));
    column->addWidget(new Paragraph("text", Tone::Plain, qtText(table.help)));
    QPushButton* takeIn = makeButton("link", "The plan has terms that are not shown here yet. Take them in");
    const auto follow = [&book, takeIn] { takeIn->setVisible(book.planChanges() > 0); };
    QObject::connect(takeIn, &QPushButton::clicked, &book, &TermBook::takeInPlan);
    QObject::connect(&book, &TermBook::changed, takeIn, follow);
    column->addWidget(takeIn, 0, Qt::AlignLeft);
    follow();
    column->addWidget(form);
    column->addWidget(done, 0, Qt::AlignRight);

    QObject::connect(done, &QPushButton::clicked, dialog, [&book, place, dialog, form] {
        book.commit(place);
        if (book.problemOf(place)) {
            form->focusField();
        } else {
            dialog->accept();
        }
    });
    // No page would show that a wrong value is still waiting.
    QObject::connect(dialog, &QDialog::rejected, &book, [&book, place] { book.revert(place); });
    dialog->open();
    form->focusField();
}

} // namespace fg
