#pragma once

#include "app/report/drawings.h"
#include "core/terms/image.h"
#include "tests/plots/made_up_pictures.h"

namespace fg::made_up {

/// It would leave an element, an attribute in either quotes and a script, then run and fetch something.
inline const std::string markupName = "</script></title></text>\"'><script>window.ran=1</script>"
                                      "<img src=missing.png onerror=window.ran=1> Müller & Söhne";

/// Every kind of block, with `name` wherever there is text.
inline doc::Document documentWith(const std::string& name)
{
    using enum doc::Text::Style;
    using Kind = doc::Column::Kind;
    const doc::Cell cell{.text = name, .note = name, .tone = doc::Tone::Bad, .candidate = 1};
    const doc::Table table{.title = name,
                           .columns = {{name}, {name, Kind::Figures, 0}, {"Digest", Kind::Code}, {"Verdict"}},
                           .rows = {{{cell, cell, cell, {.text = "Pass", .tone = doc::Tone::Good}}},
                                    {{{"Read p99"}, {"2.07 ms"}, {"9f2c"}, {"none"}}, true},
                                    {{{}, {"2.10 ms"}}}},
                           .caption = name};
    doc::Blocks words{doc::Heading{name}, doc::List{{name}, true}, doc::Tiles{{{name, 0, cell, {name}}}}, table,
                      doc::Signatures{{name}, 2}};
    for (const doc::Text::Style style : {Body, Lead, Note, Quotation, Code}) {
        words.emplace_back(doc::Text{name, style});
    }
    doc::Blocks figures;
    for (doc::Picture& picture : everyKind({name, "Array B"})) {
        picture.title += name;
        picture.caption += name;
        figures.emplace_back(std::move(picture));
    }
    return {.title = name,
            .subtitle = name,
            .author = name,
            .date = "2026-03-21",
            .marks = {"Simulated data", name},
            .logo = imageValueOf("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 1' onload='top.ran=1'>"
                                 "<image href='missing.png' width='1' height='1'/><circle r='1'/></svg>"),
            .sections = {{"decision", "1", name, words}, {"results", "2", name, figures}, {"method", "A", "Method"}},
            .digests = {"first 0a-0b", "second 1a-1b"}};
}

inline DrawnPictures drawAll(const doc::Document& document)
{
    DrawnPictures drawn;
    for (const doc::Picture* picture : picturesIn(document)) {
        drawn.emplace(picture, draw(*picture));
    }
    return drawn;
}

} // namespace fg::made_up
