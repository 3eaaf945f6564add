#pragma once

#include "core/conduct/conduct.h"
#include "core/remote/child.h"

namespace fg {

/// Keeps this machine from sleeping while it lives, by way of `systemd-inhibit`, or of the program that
/// FEEDGAUGE_INHIBIT names; an empty name turns it off. Where that fails, the work goes on, and one notice says so.
class StayAwake {
public:
    explicit StayAwake(const Conduct& conduct);

    /// Notices a refusal that came late, as one does after the desktop has asked for a password.
    void review();

private:
    void listen(Duration patience);
    void giveUp(const std::string& cause);

    const Conduct& conduct_;
    std::string program_;
    std::optional<remote::Child> child_;
    Descriptor stream_;
};

} // namespace fg
