#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

namespace fg {

using Json = nlohmann::ordered_json;

template <class Value>
Json orNull(const std::optional<Value>& value)
{
    return value ? Json(*value) : Json();
}

inline Json textOrNull(const std::string& text)
{
    return text.empty() ? Json() : Json(text);
}

template <class Items, class Convert>
Json listOf(const Items& items, Convert convert)
{
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(convert(item));
    }
    return list;
}

inline std::string print(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace fg
