#pragma once

#include "app/report/layout/flow.h"

// What a report has besides its blocks: the title, headings of sections, contents, and the head and foot of each page.
namespace fg::layout {

struct Paper {
    QSizeF size;
    /// Where the flow goes.
    QRectF body;
};
Paper paperOf(const doc::Document& document);

/// `logo` may be null.
void addTitle(Flow& flow, const doc::Document& document, const std::shared_ptr<const Logo>& logo);
void addSectionHeading(Flow& flow, const doc::Section& section);
/// `pages` has each section's, from 0. They do not change how much room it takes.
void addContents(Flow& flow, const doc::Document& document, const std::vector<int>& pages);

/// Measured from the corner of the paper.
Box headAndFoot(const doc::Document& document, const Paper& paper, int page, int count);

} // namespace fg::layout
