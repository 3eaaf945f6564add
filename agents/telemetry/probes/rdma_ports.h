#pragma once

#include <string>
#include <vector>

namespace fg {

struct RdmaPort {
    /// "mlx5_0/1".
    std::string name;
    /// The folders of its card and of itself, each with a slash at the end.
    std::string card;
    std::string folder;

    /// "active", "down", "init". Empty once the card has gone.
    [[nodiscard]] std::string state() const;
    /// Soft-RoCE, whose rate is made up.
    [[nodiscard]] bool isSoftware() const;
    /// The bytes per second that it can carry, or 0.
    [[nodiscard]] double speed() const;
};

std::vector<RdmaPort> listRdmaPorts(const std::string& root);

} // namespace fg
