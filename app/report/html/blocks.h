#pragma once

#include "app/report/drawings.h"
#include "app/report/html/markup.h"

namespace fg::html {

/// A picture that was not drawn is left to its title and caption.
Markup markupOf(const doc::Blocks& blocks, const DrawnPictures& pictures);

} // namespace fg::html
