#include "app/window/report/pinning.h"

#include "app/window/parts/look.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/work/term_book.h"
#include "core/terms/tables.h"

#include <QLineEdit>

namespace fg {
namespace {

/// Among those that are still being saved, too.
std::optional<TermPlace> pinnedAs(const TermBook& book, const Term& figure)
{
    for (const TermPlace& place : book.listOf(figure.table)) {
        const Term pin = book.typed(place);
        if (std::ranges::all_of(figureTable().identity, [&](auto key) { return pin.text(key) == figure.text(key); })) {
            return place;
        }
    }
    return std::nullopt;
}

} // namespace

void askToPin(QWidget& parent, TermBook& book, const Term& figure)
{
    const std::optional<TermPlace> earlier = pinnedAs(book, figure);
    auto* field = new QLineEdit(earlier ? qtText(book.typed(*earlier).text("caption")) : QString());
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
    QObject::connect(question, &QDialog::accepted, &book, [&book, field, figure, earlier] {
        book.set(earlier ? *earlier : book.add(figure.table, figure.values),
                 {{"caption", field->text().trimmed().toStdString()}});
    });
    question->open();
}

} // namespace fg
