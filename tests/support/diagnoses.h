#pragma once

#include "core/analysis/diagnosis/diagnosis.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg::test {

/// "20-26 link_saturated, 40-41 unexplained", in seconds.
inline std::string outlineOf(std::span<const Diagnosis> diagnoses)
{
    std::string text;
    for (const Diagnosis& each : diagnoses) {
        text += fmt::format("{}{:g}-{:g} {}", text.empty() ? "" : ", ", toSeconds(each.from), toSeconds(each.to),
                            each.code);
    }
    return text;
}

/// All their words, a sentence on each line.
inline std::string wordsOf(std::span<const Diagnosis> diagnoses)
{
    std::string text;
    for (const Diagnosis& each : diagnoses) {
        text +=
            fmt::format("{}: {}\n{}\n{}\n", outlineOf({&each, 1}), each.symptom, each.cause, join(each.evidence, "\n"));
    }
    return text;
}

} // namespace fg::test
