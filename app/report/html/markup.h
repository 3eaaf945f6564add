#pragma once

#include <QByteArray>
#include <QString>

#include <initializer_list>
#include <string_view>

namespace fg::html {

/// A piece of a page. Text can only get into one by being escaped.
class Markup {
public:
    struct Attribute {
        const char* name = nullptr;
        /// The attribute is left out if this is empty.
        std::string_view value;
    };
    using Attributes = std::initializer_list<Attribute>;

    Markup() = default;
    static Markup text(std::string_view words);
    /// For what this program wrote, and no user.
    static Markup ours(QByteArray markup);
    /// One that has no end tag.
    static Markup tag(const char* name, Attributes attributes);
    static Markup element(const char* name, Attributes attributes, const Markup& content);
    /// Nothing if there are no words.
    static Markup words(const char* name, std::string_view classes, std::string_view words);

    Markup& operator+=(const Markup& more);
    friend Markup operator+(Markup first, const Markup& second) { return std::move(first += second); }

    [[nodiscard]] const QByteArray& bytes() const { return bytes_; }

private:
    QByteArray bytes_;
};

} // namespace fg::html
