#include "app/report/layout/blocks.h"

namespace fg::layout {
namespace {

const doc::Picture* halfPictureAt(const doc::Blocks& blocks, std::size_t index)
{
    const auto* picture = index < blocks.size() ? std::get_if<doc::Picture>(&blocks[index]) : nullptr;
    return picture != nullptr && picture->half ? picture : nullptr;
}

/// Whether it is among the few paragraphs that stand directly above a table. Notes belong to what came before them.
bool leadsIn(const doc::Blocks& blocks, std::size_t index)
{
    constexpr std::size_t mostBytes = 900;
    std::size_t bytes = 0;
    for (; index < blocks.size(); ++index) {
        const auto* text = std::get_if<doc::Text>(&blocks[index]);
        if (text == nullptr || text->style == doc::Text::Style::Note) {
            return bytes > 0 && bytes <= mostBytes &&
                   (std::holds_alternative<doc::Table>(blocks[index]) ||
                    std::holds_alternative<doc::Tiles>(blocks[index]));
        }
        bytes += text->text.size();
    }
    return false;
}

} // namespace

void addBlocks(Flow& flow, const doc::Blocks& blocks, const DrawnPictures& pictures)
{
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        flow.keep(cost::betweenBlocks);
        flow.bindToNext(leadsIn(blocks, index) ? cost::inLeadIn : 0);
        std::visit(
            [&]<typename Block>(const Block& block) {
                if constexpr (std::is_same_v<Block, doc::Picture>) {
                    std::vector row{&block};
                    if (block.half && halfPictureAt(blocks, index + 1) != nullptr) {
                        row.push_back(halfPictureAt(blocks, ++index));
                    }
                    add(flow, row, pictures);
                } else {
                    add(flow, block);
                }
            },
            blocks[index]);
    }
}

} // namespace fg::layout
