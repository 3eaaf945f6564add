#pragma once

#include "core/decision/topics.h"

namespace fg {

/// Keys may be added, but none may change or go. Each topic's page in docs/ describes its part.
std::string decisionJson(const Grounds& grounds, std::span<const TopicKind> kinds);

} // namespace fg
