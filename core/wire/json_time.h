#pragma once

#include "core/measure/error.h"
#include "core/measure/quantity.h"

#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<fg::Duration> {
    // NOLINTBEGIN(readability-identifier-naming): the library names these.
    static void to_json(json& out, fg::Duration value) { out = value.count(); }
    static void from_json(const json& in, fg::Duration& value)
    {
        // A century: a clock reading can then be added to or subtracted from another without overflow.
        constexpr double limit = 3.2e18;
        if (std::abs(in.get<double>()) > limit) {
            throw fg::Error("a time is out of range");
        }
        value = fg::Duration(in.get<std::int64_t>());
    }
    // NOLINTEND(readability-identifier-naming)
};
