#pragma once

#include <QTest>

#include <unistd.h>

#include <string>

/// Skips the test if `obstacle` gives a reason why it cannot run here. In CI every test must run, so there it fails.
#define REQUIRE_LAB(obstacle)                                                                                          \
    do {                                                                                                               \
        const std::string reason_ = (obstacle);                                                                        \
        if (!reason_.empty() && qgetenv("CI") == "true") {                                                             \
            QFAIL(("may not be skipped in CI: " + reason_).c_str());                                                   \
        }                                                                                                              \
        if (!reason_.empty()) {                                                                                        \
            QSKIP(reason_.c_str());                                                                                    \
        }                                                                                                              \
    } while (false)

#define REQUIRE_ROOT() REQUIRE_LAB(::geteuid() == 0 ? "" : "this test needs root")
#define REQUIRE_SSHD() REQUIRE_LAB(fg::lab::Sshd::obstacle())
#define REQUIRE_APPLIANCE() REQUIRE_LAB(fg::lab::Appliance::obstacle())
#define REQUIRE_LOOP_DEVICES() REQUIRE_LAB(fg::lab::LoopDevice::obstacle())
