#pragma once

#include "core/measure/quantity.h"

#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// One size of an nccl-tests table, out of place.
struct NcclRow {
    Bytes size;
    Duration time{};
    double busBytesPerSecond = 0;
};

/// Finds the table of nccl-tests in a program's output, as it comes, in bounded memory. Its columns differ between
/// versions and collectives, so they are taken from its heading.
class NcclOutput {
public:
    /// A piece may end anywhere. A row counts once its line has ended.
    void add(std::string_view piece);

    [[nodiscard]] std::size_t rows() const { return rows_; }
    /// The first row of the largest size.
    [[nodiscard]] const std::optional<NcclRow>& largest() const { return largest_; }

private:
    void readLine(std::string_view line);

    std::string line_;
    /// What the launcher puts before each line, such as "[1,0]<stdout>:".
    std::string tag_;
    std::size_t columns_ = 0;
    std::size_t timeColumn_ = 0;
    std::size_t rows_ = 0;
    std::optional<NcclRow> largest_;
};

} // namespace fg
