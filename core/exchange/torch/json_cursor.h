#pragma once

#include "core/exchange/source_stream.h"

#include <string>

namespace fg {

/// Walks through JSON of any size in constant memory. Whatever is wrong throws BadInput that names the line.
///
/// PyTorch does not escape all that it writes, and has written bare words such as N/A, so a strict parser would refuse
/// real traces. This one takes any character in a string, any word as a value, and a comma before a closing bracket.
class JsonCursor {
public:
    /// No name that matters is longer.
    static constexpr std::size_t longestText = 200;

    explicit JsonCursor(SourceStream& stream) : stream_(stream) {}

    /// The next character that is no blank, or zero at the end.
    char peek() { return at_ != end_ && static_cast<unsigned char>(*at_) > ' ' ? *at_ : skipBlanks(); }

    /// Goes into the object or the array that comes next.
    void enter();
    /// False at the end of the object, which is then left. Otherwise the caller reads or skips the key's value.
    bool nextKey(std::string& key);
    /// The same for an array.
    bool nextItem();

    /// The start of a string, a number or a word, as it is spelt. Empty for null, an object or an array.
    void readText(std::string& text);
    void skipValue();
    /// Passes over prose, such as a prompt, and enters the next object or array of objects. Gives its bracket, or zero
    /// if none starts within so many characters.
    char enterDocument(std::size_t mostProse);

    [[noreturn]] void refuse(std::string_view problem) const { stream_.refuse(line_, problem); }

private:
    bool refill();
    char skipBlanks();
    bool goesOn(char closing);
    void readString(std::string* text);
    void readWord(std::string* text);
    [[noreturn]] void expected(std::string_view what);

    SourceStream& stream_;
    const char* at_ = nullptr;
    const char* end_ = nullptr;
    std::size_t line_ = 1;
    bool endedLine_ = false;
    int depth_ = 0;
    bool justEntered_ = false;
    std::string skippedKey_;
};

} // namespace fg
