#include "core/exchange/torch/json_cursor.h"

#include "core/exchange/source_file.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

bool endsWord(char character)
{
    return static_cast<unsigned char>(character) <= ' ' || character == ',' || character == '}' || character == ']' ||
           character == '"' || character == ':' || character == '{' || character == '[';
}

void keep(std::string* text, const char* from, const char* to)
{
    if (text != nullptr) {
        text->append(from, std::min<std::size_t>(to - from, JsonCursor::longestText - text->size()));
    }
}

} // namespace

bool JsonCursor::refill()
{
    const std::string_view piece = stream_.nextPiece();
    at_ = piece.begin();
    end_ = piece.end();
    endedLine_ = piece.empty() ? endedLine_ : piece.back() == '\n';
    return !piece.empty();
}

char JsonCursor::skipBlanks()
{
    do {
        const char* at = at_;
        for (; at != end_ && static_cast<unsigned char>(*at) <= ' '; ++at) {
            line_ += *at == '\n' ? 1 : 0;
        }
        at_ = at;
    } while (at_ == end_ && refill());
    return at_ == end_ ? '\0' : *at_;
}

void JsonCursor::expected(std::string_view what)
{
    if (peek() == '\0') {
        stream_.refuse(line_ - (endedLine_ ? 1 : 0),
                       "the trace is cut off here. Copy it again, or wait until the profiler has written it all.");
    }
    const std::string_view rest(at_, std::min<std::size_t>(end_ - at_, 30));
    refuse(fmt::format("the trace's JSON is damaged: {} should stand before {}. Copy or record it again.", what,
                       quote(rest.substr(0, rest.find_first_of("\r\n")))));
}

void JsonCursor::enter()
{
    if (++depth_ > deepestNesting) {
        refuse(fmt::format("the JSON is nested more than {} deep, as no trace is. Check that it is the right file.",
                           deepestNesting));
    }
    ++at_;
    justEntered_ = true;
}

bool JsonCursor::goesOn(char closing)
{
    if (!std::exchange(justEntered_, false) && peek() != closing) {
        if (peek() != ',') {
            expected(fmt::format("a comma or {}", closing));
        }
        ++at_;
    }
    if (peek() != closing) {
        return true;
    }
    ++at_;
    --depth_;
    return false;
}

bool JsonCursor::nextKey(std::string& key)
{
    if (!goesOn('}')) {
        return false;
    }
    if (peek() != '"') {
        expected("a name in quotes");
    }
    key.clear();
    readString(&key);
    if (peek() != ':') {
        expected("a colon");
    }
    ++at_;
    return true;
}

bool JsonCursor::nextItem()
{
    return goesOn(']');
}

void JsonCursor::readString(std::string* text)
{
    ++at_;
    for (bool isEscaped = false; at_ != end_ || refill();) {
        const char* at = at_ + (isEscaped && *at_ != '\n' ? 1 : 0);
        for (; at != end_ && *at != '"' && *at != '\\'; ++at) {
            line_ += *at == '\n' ? 1 : 0;
        }
        isEscaped = at != end_ && *at == '\\';
        keep(text, at_, isEscaped ? at + 1 : at);
        at_ = at == end_ ? at : at + 1;
        if (at != end_ && !isEscaped) {
            return;
        }
    }
    expected("a quote");
}

void JsonCursor::readWord(std::string* text)
{
    if (endsWord(peek())) {
        expected("a value");
    }
    do {
        const char* end = std::find_if(at_, end_, [](char character) { return endsWord(character); });
        keep(text, std::exchange(at_, end), end);
    } while (at_ == end_ && refill());
}

void JsonCursor::readText(std::string& text)
{
    text.clear();
    switch (peek()) {
    case '"':
        readString(&text);
        break;
    case '{':
    case '[':
        skipValue();
        break;
    default:
        readWord(&text);
        if (std::string_view(text) == "null") {
            text.clear();
        }
    }
}

void JsonCursor::skipValue()
{
    const char first = peek();
    if (first == '"') {
        readString(nullptr);
    } else if (first == '{' || first == '[') {
        enter();
        while (first == '{' ? nextKey(skippedKey_) : nextItem()) {
            skipValue();
        }
    } else {
        readWord(nullptr);
    }
}

char JsonCursor::enterDocument(std::size_t mostProse)
{
    for (; mostProse > 0 && peek() != '\0'; --mostProse) {
        // A prompt may hold brackets too: "[me@gpu01 ~]$".
        if (const char first = *at_++; (first == '{' && peek() == '"') || (first == '[' && peek() == '{')) {
            depth_ = 1;
            justEntered_ = true;
            return first;
        }
    }
    return '\0';
}

} // namespace fg
