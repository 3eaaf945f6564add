#include "core/exchange/source_stream.h"

#include "core/exchange/unpacking.h"
#include "core/measure/error.h"
#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg {

struct SourceStream::State {
    State(const std::filesystem::path& file, std::stop_token stopToken, std::function<void(double)> tell)
        : path(file),
          stop(std::move(stopToken)),
          progress(std::move(tell)),
          reader(file, largestStream),
          decoder(file, largestStream, [this] { return nextBytes(); })
    {
    }

    std::string_view nextBytes()
    {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        const std::string_view bytes = reader.next();
        if (progress) {
            progress(reader.shareRead());
        }
        return bytes;
    }

    /// Puts the next whole lines in `lines`, or what is left of the file, or the start of a line that is too long.
    void readLines()
    {
        std::size_t whole = 0;
        while (whole == 0) {
            const std::string_view piece = decoder.next();
            unended.append(piece);
            // A line feed may yet follow the carriage returns at the end.
            whole = unended.find_last_of("\r\n", unended.find_last_not_of('\r')) + 1;
            if (piece.empty() || unended.size() - whole > longestLine.count + 2) {
                whole = unended.size();
                break;
            }
        }
        lines = withPlainSpacing(withoutEscapeCodes(std::string_view(unended).substr(0, whole)));
        unended.erase(0, whole);
        rest = lines;
    }

    std::filesystem::path path;
    std::stop_token stop;
    std::function<void(double)> progress;
    SourceReader reader;
    SourceDecoder decoder;

    std::string unended;
    std::string lines;
    std::string_view rest;
    std::size_t lineNumber = 0;
    bool lineWasEnded = true;
};

SourceStream::SourceStream(const std::filesystem::path& path, std::stop_token stop,
                           std::function<void(double)> progress)
    : state_(std::make_unique<State>(path, std::move(stop), std::move(progress)))
{
}

SourceStream::~SourceStream() = default;

std::string_view SourceStream::nextPiece()
{
    return state_->decoder.next();
}

std::optional<std::string_view> SourceStream::nextLine()
{
    State& state = *state_;
    if (state.rest.empty()) {
        state.readLines();
    }
    if (state.rest.empty()) {
        return std::nullopt;
    }
    const std::string_view line = state.rest.substr(0, state.rest.find('\n'));
    ++state.lineNumber;
    if (line.size() > longestLine.count) {
        refuse(state.lineNumber,
               fmt::format("the line is longer than {}. Check that this is the right file.", spell(longestLine)));
    }
    state.lineWasEnded = line.size() < state.rest.size();
    state.rest.remove_prefix(line.size() + (state.lineWasEnded ? 1 : 0));
    return line;
}

std::size_t SourceStream::lineNumber() const
{
    return state_->lineNumber;
}

bool SourceStream::lineWasEnded() const
{
    return state_->lineWasEnded;
}

void SourceStream::refuse(std::size_t line, std::string_view problem) const
{
    refuseSource(state_->path, line, problem);
}

} // namespace fg
