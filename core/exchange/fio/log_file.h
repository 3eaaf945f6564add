#pragma once

#include "core/exchange/fio/bins.h"
#include "core/exchange/source_file.h"

#include <vector>

namespace fg {

enum class FioLogKind : std::uint8_t { Total, Completion, Submission, Histogram, Iops, Bandwidth };

/// What the name and the first row of one of fio's logs tell: "NAME_clat.3.log.HOST".
struct FioLog {
    const SourceFile* file = nullptr;
    FioLogKind kind = FioLogKind::Total;
    std::string name;
    /// None when all jobs share the file.
    std::optional<std::uint64_t> job;
    std::string host;
    /// 0 when it is empty.
    std::size_t columns = 0;
    /// Whether a row stands for a window of time, rather than for one request.
    bool hasWindows = false;
    /// Whether the window's maximum follows its mean.
    bool hasBothValues = false;

    /// Of a histogram log: how many of fio's bins a column adds up, and whether they are of microseconds.
    std::size_t binWidth = 1;
    bool hasOldBins = false;
};

struct FioLogRow {
    /// In milliseconds: of the request's completion, or the end of the window.
    std::int64_t time = 0;
    /// In a histogram log, the place of its bins in `FioLogRows::bins`.
    std::uint64_t value = 0;
    std::uint32_t blockSize = 0;
    /// Read, write, trim.
    std::uint8_t direction = 0;
};

struct FioLogRows {
    std::vector<FioLogRow> rows;
    std::vector<std::vector<FioBin>> bins;
    /// Whether the rows had the fault of logs that a server sends.
    bool wereMended = false;
};

bool looksLikeFioLog(const SourceFile& file);
// These throw BadInput.
FioLog fioLogOf(const SourceFile& file);
FioLogRows readRows(const FioLog& log);

} // namespace fg
