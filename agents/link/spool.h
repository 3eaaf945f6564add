#pragma once

#include "core/measure/descriptor.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// The latest records, numbered from 0, in a ring of fixed size. The ring is a nameless file in memory, so it is on no
/// candidate, cannot hang, and goes with the process. Where the system refuses such a file, nothing is kept.
class Spool {
public:
    struct Mark {
        std::uint64_t number = 0;
        /// Among all bytes that were ever added.
        std::uint64_t offset = 0;

        bool operator==(const Mark&) const = default;
    };

    explicit Spool(std::uint64_t capacity);

    /// Drops the oldest records to make room.
    void add(std::string_view record);
    [[nodiscard]] Mark oldest() const { return oldest_; }
    /// Where the next record will be.
    [[nodiscard]] Mark end() const { return end_; }
    /// None if that record was dropped, or lies beyond the end.
    [[nodiscard]] std::optional<Mark> find(std::uint64_t number) const;
    /// The record at `mark`, which moves on. None if it was dropped, and at the end.
    std::optional<std::string> read(Mark& mark) const;

private:
    using Length = std::uint32_t;

    bool skip(Mark& mark) const;
    bool get(std::uint64_t offset, void* into, std::uint64_t size) const;
    [[nodiscard]] bool put(std::uint64_t offset, std::string_view bytes) const;

    std::uint64_t capacity_;
    Descriptor file_;
    Mark oldest_;
    Mark end_;
};

} // namespace fg
