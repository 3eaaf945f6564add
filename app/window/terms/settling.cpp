#include "app/window/terms/settling.h"

#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/work/term_book.h"

namespace fg {
namespace {

constexpr qsizetype mostListed = 6;

void askAboutTheRest(QWidget& parent, TermBook& book, const std::function<void()>& then)
{
    const std::vector<TermPlace> unsaved = book.unsaved();
    if (unsaved.empty()) {
        book.isSettled() ? then() : whenTermsAreSettled(parent, book, then);
        return;
    }
    QStringList lines;
    for (const TermPlace& place : unsaved) {
        lines << termName(book.typed(place)) + ": " + qtText(book.problemOf(place)->labelled);
    }
    if (lines.size() > mostListed) {
        lines = lines.first(mostListed) << QString("And %1 more.").arg(lines.size() - mostListed);
    }
    auto* question = new Question(&parent, {.heading = "Discard what is not saved?",
                                            .body = lines.join("\n\n"),
                                            .accept = "Discard",
                                            .decline = "Go back"});
    QObject::connect(question, &QDialog::accepted, &book, [&book, unsaved, then] {
        for (const TermPlace& place : unsaved) {
            book.revert(place);
        }
        then();
    });
    question->open();
}

} // namespace

void whenTermsAreSettled(QWidget& parent, TermBook& book, const std::function<void()>& then)
{
    book.commitAll();
    if (book.isSettled() || !book.busy()) {
        askAboutTheRest(parent, book, then);
    } else {
        QObject::connect(
            &book, &TermBook::idle, &parent, [&parent, &book, then] { askAboutTheRest(parent, book, then); },
            Qt::SingleShotConnection);
    }
}

} // namespace fg
