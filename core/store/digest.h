#pragma once

#include "core/record/run.h"

#include <filesystem>
#include <stop_token>

namespace fg {

class Database;
class StoreReader;

inline constexpr std::size_t digestHalfLength = 32;

/// A run's digest has two halves, each the first 128 bits of a SHA-256, in hexadecimal: one of what was run and its
/// totals, which a slim copy keeps, and one of every tick. Exclusions, notes and terms lie outside it.
struct Digest {
    std::string totals;
    std::string ticks;

    /// "TOTALS-TICKS".
    [[nodiscard]] std::string text() const { return totals + '-' + ticks; }
    bool operator==(const Digest&) const = default;
};

/// Reports print digests, so what goes into them must never change. docs/verify.md says what does.
class Digester {
public:
    explicit Digester(const StoreReader& store, std::stop_token stop = {});

    /// From the run as it is now, which reads all of it. Throws Cancelled when asked to stop.
    [[nodiscard]] Digest compute(const Run& run) const;
    /// The first half alone, which is quick.
    [[nodiscard]] std::string totalsOf(const Run& run) const;
    /// None for a run whose writer died before its end.
    [[nodiscard]] std::optional<Digest> recorded(RunId run) const;
    [[nodiscard]] Digest recordedOrComputed(const Run& run) const;

private:
    const StoreReader& store_;
    Database& database_;
    std::stop_token stop_;
};

void recordDigest(Database& database, RunId run, const Digest& digest);

/// The totals' half is worked out anew, so that no report vouches for figures that its runs never had. The other half
/// would take too long. A run that is being written has none. Throws BadInput if a run has changed and is not excluded.
std::map<RunId, Digest> digestsToPrint(const std::filesystem::path& evaluation);

} // namespace fg
