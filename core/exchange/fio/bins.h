#pragma once

#include "core/measure/histogram.h"

#include <span>

// fio's histogram: exact below 128, then 64 bins for each doubling.
namespace fg {

/// Before 2.99 it counted microseconds.
inline constexpr std::size_t fioBinCount = 1856;
inline constexpr std::size_t oldFioBinCount = 1216;
/// Far above any real job's, and low enough to be added up safely.
inline constexpr std::uint64_t mostFioSamples = std::uint64_t{1} << 44U;

/// The value that stands for `width` bins from `first` on, which is their middle.
std::uint64_t middleOfFioBins(std::size_t first, std::size_t width = 1);

struct FioBin {
    /// In nanoseconds.
    std::uint64_t middle = 0;
    std::uint64_t count = 0;
};

/// Its percentiles are within a nanosecond of fio's, and its mean and maximum are those given.
Histogram histogramOf(std::span<const FioBin> bins, std::optional<double> mean = {}, std::optional<double> max = {});

} // namespace fg
