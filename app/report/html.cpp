#include "app/report/formats.h"
#include "app/report/html/blocks.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/terms/image.h"

#include <QCryptographicHash>
#include <QFile>

#include <fmt/core.h>

// Qt finds a static library's resources only if asked from outside every namespace.
static bool loadResources() // NOLINT(misc-use-anonymous-namespace)
{
    Q_INIT_RESOURCE(report);
    return true;
}

namespace fg {
namespace {

using html::Markup;

QByteArray resource(const QString& name)
{
    static const bool loaded = loadResources();
    QFile file(":/report/" + name);
    if (!loaded || !file.open(QIODevice::ReadOnly | QIODevice::Text)) {
        throw Error(fmt::format("cannot write the report: this program was built without {}. Build it again.",
                                name.toStdString()));
    }
    return file.readAll();
}

std::string hashOf(const QByteArray& source)
{
    return "'sha256-" + QCryptographicHash::hash(source, QCryptographicHash::Sha256).toBase64().toStdString() + "'";
}

Markup headOf(const doc::Document& document, const QByteArray& style, const QByteArray& script)
{
    // The browser then fetches nothing, and runs no script but this one.
    const std::string policy = fmt::format(
        "default-src 'none'; img-src data:; style-src {}; script-src {}; base-uri 'none'; form-action 'none'",
        hashOf(style), hashOf(script));
    const auto meta = [](std::string_view name, std::string_view content) {
        return content.empty() ? Markup() : Markup::tag("meta", {{"name", name}, {"content", content}});
    };
    return Markup::element("head", {},
                           Markup::tag("meta", {{"charset", "utf-8"}}) +
                               Markup::tag("meta", {{"http-equiv", "Content-Security-Policy"}, {"content", policy}}) +
                               meta("viewport", "width=device-width, initial-scale=1") +
                               meta("generator", "feedgauge") + meta("author", document.author) +
                               meta("feedgauge-digests", join(document.digests, ";")) +
                               Markup::element("title", {}, Markup::text(document.title)) +
                               // Served from a web site, it would otherwise ask for that site's icon.
                               Markup::tag("link", {{"rel", "icon"}, {"href", "data:,"}}) +
                               Markup::element("style", {}, Markup::ours(style)));
}

/// As an image, an SVG can neither run scripts nor fetch anything.
Markup logoOf(const std::string& logo)
{
    if (logo.empty()) {
        return {};
    }
    try {
        describeImage(logo);
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("cannot put the logo in the report: {}", error.what()));
    }
    return Markup::tag("img", {{"class", "logo"}, {"alt", "Logo"}, {"src", logo}});
}

std::string bylineOf(const doc::Document& document)
{
    std::vector<std::string> parts{document.author, document.date};
    std::erase(parts, "");
    return join(parts, " · ");
}

Markup titleOf(const doc::Document& document)
{
    return Markup::element("header", {},
                           Markup::element("div", {},
                                           Markup::words("h1", "", document.title) +
                                               Markup::words("p", "subtitle", document.subtitle) +
                                               Markup::words("p", "byline", bylineOf(document))) +
                               logoOf(document.logo));
}

Markup headingOf(const doc::Section& section)
{
    return Markup::words("span", "number", section.number) + Markup::text(" ") +
           Markup::words("span", "", section.title);
}

Markup contentsOf(const doc::Document& document)
{
    Markup items;
    for (const doc::Section& section : document.sections) {
        const std::string target = '#' + QByteArray::fromStdString(section.name).toPercentEncoding().toStdString();
        const bool appendix = !section.number.empty() && section.number.front() >= 'A';
        items += Markup::element("li", {{"class", appendix ? "appendix" : ""}},
                                 Markup::element("a", {{"href", target}}, headingOf(section)));
    }
    return Markup::element("nav", {{"aria-label", "Contents"}},
                           Markup::words("h2", "", "Contents") + Markup::element("ol", {}, items));
}

Markup bodyOf(const doc::Document& document, const DrawnPictures& pictures)
{
    Markup sections;
    for (const doc::Section& section : document.sections) {
        sections +=
            Markup::element("section", {{"id", section.name}},
                            Markup::element("h2", {}, headingOf(section)) + html::markupOf(section.blocks, pictures));
        if (&section == document.sections.data() && document.sections.size() > 1) {
            sections += contentsOf(document);
        }
    }
    // They stay in sight, as they are on every page of a printed report.
    return Markup::words("aside", "marks", join(document.marks, " · ")) + titleOf(document) +
           Markup::element("main", {}, sections) + Markup::words("footer", "", bylineOf(document));
}

} // namespace

QByteArray htmlOf(const doc::Document& document, const DrawnPictures& pictures)
{
    const QByteArray style =
        resource("report.css") + "@page { size: " + (document.letterPaper ? "letter" : "A4") + "; }\n";
    const QByteArray script = resource("report.js");
    const Markup body = bodyOf(document, pictures) + Markup::element("script", {}, Markup::ours(script));
    const Markup page =
        Markup::element("html", {{"lang", "en"}}, headOf(document, style, script) + Markup::element("body", {}, body));
    return "<!DOCTYPE html>\n" + page.bytes() + '\n';
}

} // namespace fg
