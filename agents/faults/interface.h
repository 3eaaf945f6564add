#pragma once

#include "core/measure/descriptor.h"

#include <string>
#include <vector>

namespace fg {

/// A network interface that is taken down for a while: by root itself, and by others through `sudo -n ip`. All throw
/// Error.
class Interface {
public:
    /// Finds out that it is there and up, and that this user may change it.
    explicit Interface(std::string name);

    /// Notes what the kernel drops when an interface goes down: its routes, and its IPv6 addresses.
    void remember();
    void takeDown() const;
    void bringUp() const;
    void restore() const;

private:
    struct Saved {
        /// `ip`'s option for the family, and its word for the kind.
        const char* family;
        const char* object;
        Descriptor file;
    };

    /// Empty for success.
    [[nodiscard]] std::string set(bool up) const;

    std::string name_;
    std::vector<Saved> saved_;
};

} // namespace fg
