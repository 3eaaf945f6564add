#pragma once

namespace fg {

/// Lets this agent work in buckets. Call it before any thread starts. It loads nothing yet.
void addBuckets();

} // namespace fg
