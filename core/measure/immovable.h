#pragma once

namespace fg {

/// A base for types that own a resource or are pointed at, and so are neither copied nor moved.
class Immovable {
public:
    Immovable(const Immovable&) = delete;
    Immovable& operator=(const Immovable&) = delete;

protected:
    Immovable() = default;
    ~Immovable() = default;
};

} // namespace fg
