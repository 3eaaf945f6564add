#include "app/window/terms/discarding.h"

#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/work/term_book.h"

namespace fg {
namespace {

std::string givenIn(const Term& term, std::string_view key)
{
    const auto found = term.values.find(key);
    return found != term.values.end() ? found->second : "";
}

} // namespace

void askToDiscard(QWidget& parent, TermBook& book, const TermPlace& place, const std::function<void()>& discard)
{
    const Term typed = book.typed(place);
    const Term saved = place.in(book.terms());
    const std::string wrong = book.problemOf(place).value_or(TermProblem{}).key;
    QStringList others;
    QString onlyWrong;
    for (const TermKey& key : termTable(place.table)->keys) {
        if (givenIn(typed, key.name) == givenIn(saved, key.name)) {
            continue;
        }
        if (key.name == wrong) {
            onlyWrong = "Discard only “" + qtText(key.label) + "”";
        } else {
            others << "“" + qtText(key.label) + "”";
        }
    }
    if (others.isEmpty()) {
        discard();
        return;
    }
    auto* question = new Question(&parent, {.heading = "Discard all that is not saved here?",
                                            .body = "What you entered for " + others.join(", ") + " would go too.",
                                            .accept = "Discard all",
                                            .decline = "Go back",
                                            .other = onlyWrong});
    QObject::connect(question, &QDialog::finished, &parent, [&book, place, saved, wrong, discard](int answer) {
        if (answer == QDialog::Accepted) {
            discard();
        } else if (answer == Question::otherAnswer) {
            book.set(place, {{wrong, givenIn(saved, wrong)}});
        }
    });
    question->open();
}

} // namespace fg
