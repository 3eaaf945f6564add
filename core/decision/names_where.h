#pragma once

#include <string>
#include <vector>

namespace fg {

/// The `name` of each item that passes the test.
template <class Item, class Test>
std::vector<std::string> namesWhere(const std::vector<Item>& items, std::string Item::* name, Test test)
{
    std::vector<std::string> names;
    for (const Item& item : items) {
        if (test(item)) {
            names.push_back(item.*name);
        }
    }
    return names;
}

} // namespace fg
