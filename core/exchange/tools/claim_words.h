#pragma once

#include "core/settings/workload_settings.h"

// What the words in a vendor's sheet mean.
namespace fg::tools {

inline constexpr std::string_view byteUnits =
    "b,byte,bytes,kb,mb,gb,tb,kib,mib,gib,tib,kbyte,mbyte,gbyte,kbytes,mbytes,gbytes";
inline constexpr std::string_view readWords = "read,reads,reading,rd,randread,seqread,lesen,lecture";
inline constexpr std::string_view writeWords = "write,writes,writing,wr,randwrite,seqwrite,schreiben,écriture";

/// A text's words, with "GB per second" and "4 KiB" each as one. Lists of words are separated by commas.
struct ClaimWords {
    std::vector<std::string> written;
    std::vector<std::string> lower;

    explicit ClaimWords(std::string_view text);
    /// The place of the first that is in the list, or the number of words.
    [[nodiscard]] std::size_t find(std::string_view list) const;
    [[nodiscard]] bool says(std::string_view list) const { return find(list) < lower.size(); }
    /// Empty past the end.
    [[nodiscard]] std::string at(std::size_t place) const { return place < lower.size() ? lower[place] : ""; }

private:
    void extend(const std::string& ending);
};

/// The pattern, read_percent, block_size and queue_depth in words like "4K random 70/30, QD32".
SettingTexts conditionsIn(std::string_view text, bool leadsWithWrites = false);
/// One of a claim's statistics, "other" for one that it cannot have, such as p90, or empty.
std::string statisticIn(std::string_view text);
/// "us" for "microseconds". Empty if it is no unit of time.
std::string timeUnitOf(std::string_view word);

} // namespace fg::tools
