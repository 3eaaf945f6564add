#pragma once

#include "app/report/layout/flow.h"

#include <span>

// Each kind of block, set into the flow.
namespace fg::layout {

void addBlocks(Flow& flow, const doc::Blocks& blocks, const DrawnPictures& pictures);

void add(Flow& flow, const doc::Heading& heading);
void add(Flow& flow, const doc::Text& text);
void add(Flow& flow, const doc::List& list);
void add(Flow& flow, const doc::Table& table);
void add(Flow& flow, const doc::Tiles& tiles);
void add(Flow& flow, const doc::Signatures& signatures);
/// One, or two side by side.
void add(Flow& flow, std::span<const doc::Picture* const> row, const DrawnPictures& pictures);

} // namespace fg::layout
