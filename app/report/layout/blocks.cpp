#include "app/report/layout/blocks.h"

namespace fg::layout {
namespace {

const doc::Picture* halfPictureAt(const doc::Blocks& blocks, std::size_t index)
{
    const auto* picture = index < blocks.size() ? std::get_if<doc::Picture>(&blocks[index]) : nullptr;
    return picture != nullptr && picture->half ? picture : nullptr;
}

} // namespace

void addBlocks(Flow& flow, const doc::Blocks& blocks, const DrawnPictures& pictures)
{
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        flow.keep(cost::betweenBlocks);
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
