#include "app/report/html/markup.h"

#include "app/report/svg.h"

namespace fg::html {

Markup Markup::text(std::string_view words)
{
    return ours(escaped(QString::fromUtf8(words.data(), static_cast<qsizetype>(words.size()))));
}

Markup Markup::ours(QByteArray markup)
{
    Markup piece;
    piece.bytes_ = std::move(markup);
    return piece;
}

Markup Markup::tag(const char* name, Attributes attributes)
{
    QByteArray tag = '<' + QByteArray(name);
    for (const Attribute& attribute : attributes) {
        if (!attribute.value.empty()) {
            tag += ' ' + QByteArray(attribute.name) + "=\"" + text(attribute.value).bytes_ + '"';
        }
    }
    return ours(tag + '>');
}

Markup Markup::element(const char* name, Attributes attributes, const Markup& content)
{
    return tag(name, attributes) + content + ours("</" + QByteArray(name) + '>');
}

Markup Markup::words(const char* name, std::string_view classes, std::string_view words)
{
    return words.empty() ? Markup() : element(name, {{"class", classes}}, text(words));
}

Markup& Markup::operator+=(const Markup& more)
{
    bytes_ += more.bytes_;
    return *this;
}

} // namespace fg::html
