#pragma once

#include "core/wire/messages.h"

#include <optional>
#include <string>
#include <string_view>

namespace fg::wire {

/// An agent's output starts with this. Whatever comes before it was printed by a login script.
inline constexpr std::string_view preamble{"\n\0feedgauge-agent\0\n", 19};
inline constexpr std::size_t mostChatter = mib;
inline constexpr std::size_t largestFrame = mib;

/// The type and the payload of a report's frame, to keep until a connection takes it.
std::string encode(const Report& report);

/// A frame is a 32-bit payload length, a 64-bit number that counts up from 1 (both little-endian), a type byte and
/// the payload: 'J' for a JSON control message, and 'I', 'P', 'B' or 'S' for a packed interval, profile, beat or
/// script.
class FrameWriter {
public:
    std::string frame(const Request& request);
    std::string frame(const Report& report) { return frameEncoded(encode(report)); }
    std::string frameEncoded(std::string_view report) { return wrap(report.front(), report.substr(1)); }

private:
    std::string wrap(char type, std::string_view payload);

    std::uint64_t written_ = 0;
};

/// Turns a byte stream back into messages. The stream is untrusted: nonsense throws Error with a short cause, after
/// which the reader is of no further use.
class FrameReader {
public:
    void feed(std::string_view bytes);

    /// For the agent's end. None until a whole frame has arrived.
    std::optional<Request> nextRequest();
    /// For the workbench's end, where the stream starts with the preamble. Text in a report is made printable.
    std::optional<Report> nextReport();

private:
    struct Frame {
        char type;
        std::string_view payload;
    };
    bool skipChatter();
    std::optional<Frame> nextFrame();

    std::string buffer_;
    std::size_t consumed_ = 0;
    std::uint64_t read_ = 0;
    bool sawPreamble_ = false;
};

} // namespace fg::wire
