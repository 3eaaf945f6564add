#pragma once

#include "core/exchange/conversion.h"

namespace fg {

/// A DLIO workload's values by their dotted keys, such as "reader.batch_size". It remembers which were asked for.
class DlioKeys {
public:
    /// Throws BadInput.
    explicit DlioKeys(const SourceFile& source);

    using Names = std::initializer_list<std::string_view>;

    /// The first of these that is there. Versions of DLIO name some things differently. Empty for none.
    [[nodiscard]] std::string_view firstOf(Names names) const;

    // These count the key as carried over, unless its value cannot be read.

    std::optional<std::string> text(std::string_view key);
    /// From 0 to 10^15.
    std::optional<double> number(std::string_view key);
    bool flag(std::string_view key, bool byDefault);

    /// Nothing happens if it is not there.
    void leave(std::string_view key, std::string reason, bool shapesLoad = true);
    /// The same for each that starts with `prefix` and has not been asked for.
    void leaveRest(std::string_view prefix, const std::string& reason, bool shapesLoad);
    [[nodiscard]] std::vector<LeftOption> leftOut() const;

private:
    struct Entry {
        std::string key;
        std::string value;
        bool carried = false;
        std::optional<LeftOption> left;
    };

    Entry* find(std::string_view key);

    std::vector<Entry> entries_;
};

} // namespace fg
