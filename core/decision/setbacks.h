#pragma once

#include <cstddef>

// These topics give their findings with the worst first. Here is how many of them are bad news.
namespace fg {

class Grounds;

/// The scenarios in which a candidate missed the objective or did not recover.
std::size_t failureSetbacks(const Grounds& grounds);
/// The scenarios with a proven loss, and one more if a mix has any.
std::size_t interferenceSetbacks(const Grounds& grounds);

} // namespace fg
