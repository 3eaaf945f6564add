#include "core/exchange/json_documents.h"

#include "core/measure/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace fg {

namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t nowhere = std::string_view::npos;

/// Where the first document starts.
std::size_t startIn(std::string_view text)
{
    for (std::size_t at = text.find_first_of("{["); at != nowhere; at = text.find_first_of("{[", at + 1)) {
        const std::size_t next = text.find_first_not_of(blanks, at + 1);
        const bool opens = next == nowhere ? text[at] == '{' : text[next] == (text[at] == '{' ? '"' : '{');
        const std::size_t previous = text.substr(0, at).find_last_not_of(" \t");
        const bool isFirst = previous == nowhere || text[previous] == '\n';
        if (opens && (isFirst || text.substr(at, next - at).find('\n') != nowhere)) {
            return at;
        }
    }
    return nowhere;
}

/// Of the word with which Python or printf spell what is no number, if the text starts with one.
std::size_t lengthOfNonNumber(std::string_view text)
{
    constexpr std::array<std::string_view, 4> words{"NaN", "Infinity", "nan", "inf"};
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    const auto* const found =
        std::ranges::find_if(words, [&](auto word) { return text.substr(sign).starts_with(word); });
    return found == words.end() ? 0 : sign + found->size();
}

/// Copies a document's strings and brackets as JSON has them, and leaves it to the parser to judge the rest.
struct Excerpt {
    std::string json;
    /// In the file.
    std::size_t length = 0;
    bool isClosed = false;

    explicit Excerpt(std::string_view text)
    {
        for (std::size_t depth = 0; length < text.size() && !isClosed;) {
            const char character = text[length];
            if (character == '"') {
                copyString(text);
            } else if (const std::size_t word = lengthOfNonNumber(text.substr(length)); word > 0) {
                json += "null";
                length += word;
            } else {
                depth += character == '{' || character == '[' ? 1 : 0;
                isClosed = (character == '}' || character == ']') && --depth == 0;
                json += text[length++];
            }
        }
    }

    void copyString(std::string_view text)
    {
        json += text[length++];
        for (bool isEscaped = false; length < text.size();) {
            const char character = text[length++];
            json += character == '\t' ? ' ' : character; // fio does not escape a tab.
            if (character == '\n' || (character == '"' && !isEscaped)) {
                return;
            }
            isEscaped = character == '\\' && !isEscaped;
        }
    }
};

/// Gives the parser its characters, and keeps count of the line of the last one given.
struct LineCounter {
    // NOLINTBEGIN(readability-identifier-naming)
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    const char* at;
    std::size_t* line;
    bool isAfterLineEnd = false;

    reference operator*() const { return *at; }
    bool operator==(const LineCounter& other) const { return at == other.at; }
    LineCounter& operator++()
    {
        *line += isAfterLineEnd ? 1 : 0;
        isAfterLineEnd = *at++ == '\n';
        return *this;
    }
};

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
public:
    explicit TreeBuilder(const SourceFile& file) : file_(file) {}

    JsonValue build(const Excerpt& excerpt, std::size_t firstLine)
    {
        excerpt_ = &excerpt;
        line_ = firstLine_ = firstLine;
        const std::string_view json = excerpt.json;
        nlohmann::json::sax_parse(LineCounter{json.begin(), &line_}, LineCounter{json.end(), &line_}, this);
        return std::move(root_);
    }

    bool null() override { return add(std::monostate()); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(static_cast<double>(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(static_cast<double>(value)); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
    bool string(string_t& value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return null(); }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool key(string_t& name) override
    {
        key_ = name;
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override
    {
        const std::string_view json = excerpt_->json;
        const std::size_t at = std::min(position, json.size()) - 1;
        if (!excerpt_->isClosed && json.find_first_not_of(blanks, at + 1) == nowhere) {
            file_.refuse(line_, fmt::format("the file is cut off here, inside the JSON that starts on line {}. Get the "
                                            "whole file.",
                                            firstLine_));
        }
        const std::size_t start = json.substr(0, at).rfind('\n') + 1;
        const std::size_t from = std::max(start, at - std::min<std::size_t>(at, 30));
        file_.refuse(line_,
                     fmt::format("the JSON is damaged or cut off at {}. Get the file as the tool wrote it, or mend "
                                 "this line.",
                                 quote(trim(json.substr(from, json.find('\n', at) - from)))));
    }

private:
    using Content = decltype(JsonValue::content);

    JsonValue& place(Content content)
    {
        if (++values_ > mostJsonValues) {
            file_.refuse(line_,
                         fmt::format("the file has more than {} JSON values, which is the limit. Give one result "
                                     "at a time.",
                                     mostJsonValues));
        }
        JsonValue& value = open_.empty() ? root_ : open_.back()->emplace_back();
        value = {std::exchange(key_, {}), line_, std::move(content)};
        return value;
    }

    bool add(Content content)
    {
        place(std::move(content));
        return true;
    }

    bool open()
    {
        if (open_.size() == deepestNesting) {
            file_.refuse(line_, fmt::format("the JSON is nested more than {} deep, which is the limit. Check that this "
                                            "is the tool's own output.",
                                            deepestNesting));
        }
        open_.push_back(&std::get<std::vector<JsonValue>>(place(std::vector<JsonValue>()).content));
        return true;
    }

    bool close()
    {
        open_.pop_back();
        return true;
    }

    const SourceFile& file_;
    const Excerpt* excerpt_ = nullptr;
    std::size_t firstLine_ = 0;
    std::size_t line_ = 0;
    std::size_t values_ = 0;
    std::string key_;
    JsonValue root_;
    std::vector<std::vector<JsonValue>*> open_;
};

} // namespace

std::vector<JsonDocument> readJsonDocuments(const SourceFile& file)
{
    std::vector<JsonDocument> documents;
    TreeBuilder builder(file);
    std::string_view rest = file.text;
    std::size_t line = 1;
    for (std::size_t start = startIn(rest); start != nowhere; start = startIn(rest)) {
        const Excerpt excerpt(rest.substr(start));
        const std::string_view before = rest.substr(0, start);
        const std::string_view text = rest.substr(start, excerpt.length);
        line += static_cast<std::size_t>(std::ranges::count(before, '\n'));
        documents.push_back({builder.build(excerpt, line), text, before});
        line += static_cast<std::size_t>(std::ranges::count(text, '\n'));
        rest.remove_prefix(start + excerpt.length);
    }
    return documents;
}

} // namespace fg
