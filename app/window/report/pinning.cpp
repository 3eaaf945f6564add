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
        const TermPlace place = earlier ? *earlier : book.add(figure.table, figure.values);
        book.set(place, {{"caption", field->text().trimmed().toStdString()}});
        // Its form, which would show a problem, is on another page.
        const auto tell = [&book, place] {
            if (const std::optional<TermProblem> problem = book.problemOf(place)) {
                book.revert(place);
                emit book.failed("cannot add the figure to the report: " + qtText(problem->message));
            }
        };
        if (book.busy()) {
            QObject::connect(&book, &TermBook::idle, &book, tell, Qt::SingleShotConnection);
        } else {
            tell();
        }
    });
    question->open();
}

} // namespace fg
