#include "app/window/terms/removing.h"

#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/work/term_book.h"

namespace fg {

void askToRemove(QWidget& parent, TermBook& book, const TermPlace& place)
{
    const Term term = book.typed(place);
    if (term.values.empty() && term.setAt.empty()) {
        book.revert(place);
        return;
    }
    auto* question = new Question(
        &parent, {.heading = "Remove this " + qtText(termTable(place.table)->label).toLower() + "?",
                  .body = termName(term) + (place.table == "feature" ? " goes, and its ratings with it." : ""),
                  .accept = "Remove",
                  .decline = "Keep"});
    QObject::connect(question, &QDialog::accepted, &book, [&book, place] { book.remove(place); });
    question->open();
}

} // namespace fg
