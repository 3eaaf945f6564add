#pragma once

#include "core/measure/hash.h"

#include <fmt/core.h>

#include <cstdlib>

namespace fg::remote {

/// What a session's agent on a host answers to. FEEDGAUGE_SCOPE keeps apart those who share an account.
inline std::string agentName(std::string_view session, std::string_view host)
{
    const char* scope = std::getenv("FEEDGAUGE_SCOPE");
    return hashText(fmt::format("{}\n{}\n{}", session, host, scope != nullptr ? scope : ""));
}

} // namespace fg::remote
