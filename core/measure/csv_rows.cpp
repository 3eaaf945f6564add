#include "core/measure/csv_rows.h"

#include "core/measure/text.h"

namespace fg {

std::optional<CsvRow> CsvRows::next()
{
    if (rest_.empty()) {
        return std::nullopt;
    }
    CsvRow row{.line = line_};
    do {
        row.cells.push_back(cell(row));
    } while (take() == separator_);
    if (separator_ == ' ') {
        std::erase(row.cells, "");
    }
    return row;
}

char CsvRows::take()
{
    const char letter = rest_.empty() ? '\n' : rest_[0];
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    line_ += letter == '\n' ? 1 : 0;
    return letter;
}

std::string CsvRows::cell(CsvRow& row)
{
    std::string text;
    while (separator_ != ' ' && rest_.starts_with(' ')) {
        take();
    }
    for (bool quoted = rest_.starts_with('"') && take() != 0; quoted;) {
        row.endsInQuotes = rest_.empty();
        const char letter = take();
        quoted = !row.endsInQuotes && (letter != '"' || (rest_.starts_with('"') && take() != 0));
        text.append(quoted ? 1 : 0, letter);
    }
    while (!rest_.empty() && rest_[0] != separator_ && rest_[0] != '\n') {
        const std::size_t end = rest_[0] == '[' ? rest_.find_first_not_of("0123456789,-", 1) : 0;
        const std::size_t length = end < rest_.size() && rest_[end] == ']' ? end + 1 : 1;
        text += rest_.substr(0, length);
        rest_.remove_prefix(length);
    }
    return std::string(trim(text));
}

} // namespace fg
