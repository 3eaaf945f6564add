#include "core/exchange/trace/trace_file.h"

#include "core/exchange/trace/formats.h"
#include "core/exchange/unpacking.h"
#include "core/measure/error.h"

namespace fg {
namespace {

/// A pasted terminal may have this many lines before the trace.
constexpr std::size_t mostLinesBefore = 200;

/// Its version as text, and then a magic number in its machine's byte order.
bool isDarshanLog(const std::filesystem::path& file)
{
    using namespace std::string_view_literals;
    SourceReader reader(file, largestStream);
    const std::string_view head = reader.next();
    return head.size() >= 16 &&
           (head.substr(8, 8) == "\x37\x35\x64\0\0\0\0\0"sv || head.substr(8, 8) == "\0\0\0\0\0\x64\x35\x37"sv);
}

std::optional<std::string_view> firstLineOfTrace(SourceStream& stream)
{
    while (stream.lineNumber() < mostLinesBefore) {
        const std::optional<std::string_view> line = stream.nextLine();
        if (!line || isOfDarshan(*line) || iologVersionIn(*line)) {
            return line;
        }
    }
    return std::nullopt;
}

} // namespace

bool isIoTrace(const std::filesystem::path& file)
{
    try {
        SourceStream stream(file);
        return isDarshanLog(file) || firstLineOfTrace(stream);
    } catch (const Error&) {
        return false;
    }
}

IoTrace readIoTrace(const std::filesystem::path& file, std::stop_token stop, std::function<void(double)> progress)
{
    if (isDarshanLog(file)) {
        refuseSource(file, 0,
                     "this is Darshan's own binary log. Save what `darshan-dxt-parser` prints for it, and give that. "
                     "The job must have run with DXT_ENABLE_IO_TRACE=1.");
    }
    SourceStream stream(file, std::move(stop), std::move(progress));
    const std::optional<std::string_view> first = firstLineOfTrace(stream);
    if (!first) {
        stream.refuse(0, std::string(stream.lineNumber() == 0 ? "it is empty." : "it is not a trace.") +
                             " Give what darshan-dxt-parser prints, or an iolog that begins like \"fio version 3 "
                             "iolog\".");
    }
    const std::optional<std::uint64_t> version = iologVersionIn(*first);
    return version ? readIolog(*version, stream) : readDxt(*first, stream);
}

} // namespace fg
