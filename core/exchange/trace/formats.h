#pragma once

#include "core/exchange/source_stream.h"
#include "core/exchange/trace/trace_file.h"

namespace fg {

/// Whether only Darshan's tools print such a line.
bool isOfDarshan(std::string_view line);
/// `first` is that line, and the stream stands after it.
IoTrace readDxt(std::string_view first, SourceStream& stream);

/// The version, if this is the first line of an iolog.
std::optional<std::uint64_t> iologVersionIn(std::string_view line);
/// The stream stands after that line.
IoTrace readIolog(std::uint64_t version, SourceStream& stream);

} // namespace fg
