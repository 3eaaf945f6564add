#include "app/window/report/pinning.h"

#include "app/window/parts/look.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/work/term_book.h"
#include "core/terms/tables.h"

#include <QLineEdit>

namespace fg {
namespace {

std::optional<Term> pinnedAs(const Terms& terms, const Term& figure)
{
    for (const Term* pin : termsIn(terms, figure.table)) {
        if (std::ranges::all_of(figureTable().identity, [&](auto key) { return pin->text(key) == figure.text(key); })) {
            return *pin;
        }
    }
    return std::nullopt;
}

} // namespace

void askToPin(QWidget& parent, TermBook& book, const Term& figure)
{
    const std::optional<Term> earlier = pinnedAs(book.terms(), figure);
    auto* field = new QLineEdit(earlier ? qtText(earlier->text("caption")) : QString());
    setRole(*field, "field");
    field->setAccessibleName("Caption");
    field->setMaxLength(500);
    auto* question = new Question(&parent,
                                  {.heading = earlier ? "This figure is in the report" : "Add to report",
                                   .body = "What should the reader see in it? The report draws it from the runs, for "
                                           "the time that is selected here. Report lists it under Figures.",
                                   .accept = earlier ? "Keep" : "Add",
                                   .decline = "Cancel"},
                                  field);
    QObject::connect(question, &QDialog::accepted, &book, [&book, field, figure] {
        // Its own last save may have ended since the question was put.
        const std::optional<Term> pinned = pinnedAs(book.terms(), figure);
        book.set(pinned ? TermPlace::of(*pinned) : book.add(figure.table, figure.values),
                 {{"caption", field->text().trimmed().toStdString()}});
    });
    question->open();
}

} // namespace fg
