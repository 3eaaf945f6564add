#include "core/store/zstd_frame.h"

#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <memory>

namespace fg {

std::optional<std::string> zstdFrameOf(std::string_view bytes)
{
    thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                       ZSTD_freeCCtx);
    // With no more room than the plain form takes, compression fails exactly when it does not pay.
    std::string frame(bytes.size(), '\0');
    const std::size_t size =
        ZSTD_compressCCtx(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size(), 1);
    if (ZSTD_isError(size) != 0) {
        return std::nullopt;
    }
    frame.resize(size);
    return frame;
}

std::optional<std::string> contentOfFrame(std::string_view frame, std::size_t largest)
{
    thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                       ZSTD_freeDCtx);
    const std::uint64_t claimed = ZSTD_getFrameContentSize(frame.data(), frame.size());
    std::string bytes(std::min<std::uint64_t>(claimed, largest), '\0');
    if (ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size()) {
        return std::nullopt;
    }
    return bytes;
}

} // namespace fg
