#include "agents/loaded/s3/xml.h"

#include "core/measure/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace fg {
namespace {

constexpr std::size_t deepest = 16;
constexpr std::size_t mostElements = 100'000;
constexpr auto npos = std::string_view::npos;

void appendUtf8(std::uint64_t code, std::string& text)
{
    const int more = static_cast<int>(code >= 0x80) + static_cast<int>(code >= 0x800) + static_cast<int>(code > 0xffff);
    constexpr std::array<std::uint64_t, 4> leads{0, 0xc0, 0xe0, 0xf0};
    text += static_cast<char>(leads.at(more) | (code >> (6 * more)));
    for (int i = more - 1; i >= 0; --i) {
        text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
    }
}

bool appendEntity(std::string_view name, std::string& text)
{
    constexpr std::array<std::pair<std::string_view, char>, 5> named{
        {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};
    for (const auto& [known, character] : named) {
        if (name == known) {
            text += character;
            return true;
        }
    }
    if (!name.starts_with('#')) {
        return false;
    }
    const auto code = name.starts_with("#x") ? wholeNumberIn(name.substr(2), 16) : wholeNumberIn(name.substr(1));
    if (!code || *code > 0x10ffff) {
        return false;
    }
    appendUtf8(*code, text);
    return true;
}

class XmlScanner {
public:
    explicit XmlScanner(std::string_view text) : rest_(text) {}

    std::optional<XmlElement> document()
    {
        skip("\xef\xbb\xbf");
        XmlElement root;
        const bool isWhole = skipAsides() && skip("<") && element(root, 1) && skipAsides() && rest_.empty();
        return isWhole ? std::optional(std::move(root)) : std::nullopt;
    }

private:
    bool skip(std::string_view start)
    {
        const bool isThere = rest_.starts_with(start);
        rest_.remove_prefix(isThere ? start.size() : 0);
        return isThere;
    }

    /// What comes before `end`, which is skipped too.
    std::optional<std::string_view> takeUntil(std::string_view end)
    {
        const std::size_t at = rest_.find(end);
        if (at == npos) {
            return std::nullopt;
        }
        const std::string_view taken = rest_.substr(0, at);
        rest_.remove_prefix(at + end.size());
        return taken;
    }

    /// Spaces, comments and declarations. A slow completion sends spaces even before its declaration.
    bool skipAsides()
    {
        while (true) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
            const bool isComment = skip("<!--");
            if (!isComment && !skip("<?")) {
                return true;
            }
            if (!takeUntil(isComment ? "-->" : "?>")) {
                return false;
            }
        }
    }

    /// Up to the ">" or "/>".
    void skipAttributes()
    {
        while (!rest_.empty() && rest_[0] != '>' && rest_[0] != '/') {
            const char first = rest_[0];
            rest_.remove_prefix(1);
            if ((first == '"' || first == '\'') && !takeUntil({&first, 1})) {
                rest_ = {};
            }
        }
    }

    /// After its "<".
    bool element(XmlElement& made, std::size_t depth)
    {
        const std::string_view name = rest_.substr(0, rest_.find_first_of(" \t\r\n/>"));
        if (name.empty() || name[0] == '!' || depth > deepest || ++elements_ > mostElements) {
            return false;
        }
        made.name = name.substr(name.find(':') + 1);
        rest_.remove_prefix(name.size());
        skipAttributes();
        if (skip("/>")) {
            return true;
        }
        if (!skip(">")) {
            return false;
        }
        while (!skip("</")) {
            if (!content(made, depth)) {
                return false;
            }
        }
        const auto closed = takeUntil(">");
        return closed && trim(*closed) == name;
    }

    bool content(XmlElement& parent, std::size_t depth)
    {
        if (skip("<!--")) {
            return takeUntil("-->").has_value();
        }
        if (skip("<![CDATA[")) {
            const auto text = takeUntil("]]>");
            parent.text += text.value_or("");
            return text.has_value();
        }
        if (skip("<")) {
            return element(parent.children.emplace_back(), depth + 1);
        }
        if (skip("&")) {
            const auto name = takeUntil(";");
            return name && appendEntity(*name, parent.text);
        }
        const std::string_view text = rest_.substr(0, rest_.find_first_of("<&"));
        parent.text += text;
        rest_.remove_prefix(text.size());
        return !text.empty();
    }

    std::string_view rest_;
    std::size_t elements_ = 0;
};

} // namespace

std::string_view XmlElement::textOf(std::string_view child) const
{
    const auto found = std::ranges::find(children, child, &XmlElement::name);
    return found == children.end() ? std::string_view() : found->text;
}

std::optional<XmlElement> parseXml(std::string_view text)
{
    return XmlScanner(text).document();
}

std::string asXmlText(std::string_view text)
{
    return replaceAll(replaceAll(replaceAll(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::optional<std::uint64_t> wholeNumberIn(std::string_view text, int base)
{
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

} // namespace fg
