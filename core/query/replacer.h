#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

/// In lower case, in any script.
std::string folded(std::string_view text);
/// Its runs of letters and digits, folded.
std::vector<std::string> wordsIn(std::string_view text);

/// Replaces names in a text, in any letter case, the longest first, and never twice.
class Replacer {
public:
    /// The first that is added for a name holds.
    void add(std::string_view name, std::string_view with);
    /// So that no shorter name is found within it.
    void keep(std::string_view name);
    /// Also replaces the whole of any word that begins or ends with this one: "zenith" in "zenithfs".
    void addStem(std::string_view stem, std::string_view with);

    [[nodiscard]] std::string operator()(std::string_view text) const;

private:
    struct Match {
        std::size_t length = 0;
        std::u32string_view with;
    };
    [[nodiscard]] Match matchAt(std::u32string_view text, std::u32string_view lower, std::size_t at) const;

    /// By the folded name. What is kept is replaced with nothing.
    std::map<std::u32string, std::u32string, std::less<>> names_;
    std::map<std::u32string, std::u32string> stems_;
};

} // namespace fg
