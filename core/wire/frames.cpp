#include "core/wire/frames.h"

#include "core/wire/codec.h"
#include "core/wire/watch_codec.h"

#include <fmt/core.h>

namespace fg::wire {
namespace {

constexpr std::size_t headerSize = 13;
constexpr char controlType = 'J';
constexpr char intervalType = 'I';
constexpr char profileType = 'P';
constexpr char beatType = 'B';
constexpr char scriptType = 'S';
constexpr std::size_t scriptHeadSize = 20;

void appendLittleEndian(std::string& out, std::uint64_t value, unsigned size)
{
    for (unsigned at = 0; at < size; ++at) {
        out.push_back(static_cast<char>(value >> (8 * at)));
    }
}

std::uint64_t littleEndian(std::string_view bytes)
{
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        value |= std::uint64_t{static_cast<unsigned char>(bytes[at])} << (8 * at);
    }
    return value;
}

std::string packPiece(const ScriptPiece& piece)
{
    std::string payload;
    appendLittleEndian(payload, piece.id, 8);
    appendLittleEndian(payload, piece.stream, 4);
    appendLittleEndian(payload, piece.at, 8);
    return payload.append(piece.bytes);
}

ScriptPiece unpackPiece(std::string_view payload)
{
    if (payload.size() < scriptHeadSize) {
        throw Error("a message is malformed");
    }
    return {.id = littleEndian(payload.substr(0, 8)),
            .stream = static_cast<std::uint32_t>(littleEndian(payload.substr(8, 4))),
            .at = littleEndian(payload.substr(12, 8)),
            .bytes = std::string(payload.substr(scriptHeadSize))};
}

} // namespace

std::string encode(const Report& report)
{
    if (const auto* sampled = std::get_if<Sampled>(&report)) {
        return beatType + packSampled(*sampled);
    }
    if (const auto* profiled = std::get_if<Profiled>(&report)) {
        return profileType + packProfiled(*profiled);
    }
    const auto* interval = std::get_if<Interval>(&report);
    return interval != nullptr ? intervalType + packInterval(*interval) : controlType + toJson(report);
}

std::string FrameWriter::wrap(char type, std::string_view payload)
{
    std::string frame;
    appendLittleEndian(frame, payload.size(), 4);
    appendLittleEndian(frame, ++written_, 8);
    frame.push_back(type);
    return frame.append(payload);
}

std::string FrameWriter::frame(const Request& request)
{
    const auto* piece = std::get_if<ScriptPiece>(&request);
    return piece != nullptr ? wrap(scriptType, packPiece(*piece)) : wrap(controlType, toJson(request));
}

void FrameReader::feed(std::string_view bytes)
{
    buffer_.erase(0, consumed_);
    consumed_ = 0;
    buffer_.append(bytes);
}

bool FrameReader::skipChatter()
{
    if (!sawPreamble_) {
        const std::size_t at = buffer_.find(preamble);
        if (at != std::string::npos) {
            consumed_ = at + preamble.size();
            sawPreamble_ = true;
        } else if (buffer_.size() > mostChatter) {
            throw Error("more than 1 MiB came before the agent's greeting");
        }
    }
    return sawPreamble_;
}

std::optional<FrameReader::Frame> FrameReader::nextFrame()
{
    const std::string_view rest = std::string_view(buffer_).substr(consumed_);
    if (rest.size() < headerSize) {
        return std::nullopt;
    }
    const std::uint64_t length = littleEndian(rest.substr(0, 4));
    const std::uint64_t number = littleEndian(rest.substr(4, 8));
    const char type = rest[headerSize - 1];
    if (length > largestFrame) {
        throw Error(fmt::format("a frame claims {} bytes, and the limit is {}", length, largestFrame));
    }
    if (number != read_ + 1) {
        throw Error(fmt::format("frame {} came in place of frame {}", number, read_ + 1));
    }
    if (type != controlType && type != intervalType && type != profileType && type != beatType && type != scriptType) {
        throw Error("a frame is of an unknown type");
    }
    if (rest.size() < headerSize + length) {
        return std::nullopt;
    }
    ++read_;
    consumed_ += headerSize + length;
    return Frame{type, rest.substr(headerSize, length)};
}

std::optional<Request> FrameReader::nextRequest()
{
    const std::optional<Frame> frame = nextFrame();
    if (!frame) {
        return std::nullopt;
    }
    return frame->type == scriptType ? unpackPiece(frame->payload) : requestFromJson(frame->payload);
}

std::optional<Report> FrameReader::nextReport()
{
    const std::optional<Frame> frame = skipChatter() ? nextFrame() : std::nullopt;
    if (!frame) {
        return std::nullopt;
    }
    switch (frame->type) {
    case intervalType:
        return unpackInterval(frame->payload);
    case profileType:
        return unpackProfiled(frame->payload);
    case beatType:
        return unpackSampled(frame->payload);
    default:
        return reportFromJson(frame->payload);
    }
}

} // namespace fg::wire
