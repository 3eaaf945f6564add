#pragma once

#include "agents/loaded/nvidia/cuda_api.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

/// What the imitations of CUDA and cuFile share. Their variables are read at each call.
namespace fg::stand_in {

/// FEEDGAUGE_STAND_IN_`name`.
inline std::string setting(const std::string& name)
{
    const char* value = std::getenv(("FEEDGAUGE_STAND_IN_" + name).c_str());
    return value != nullptr ? value : "";
}

inline double number(const std::string& name, double otherwise)
{
    const std::string text = setting(name);
    return text.empty() ? otherwise : std::stod(text);
}

/// With FAIL=SYMBOL:N:CODE, that function works N times and then gives CODE. Otherwise 0.
inline unsigned failureOf(const std::string& symbol)
{
    const std::string rule = setting("FAIL");
    if (!rule.starts_with(symbol + ":")) {
        return 0;
    }
    static std::mutex mutex;
    static auto& calls = *new std::map<std::string, unsigned long>;
    const std::scoped_lock lock(mutex);
    const bool fails = ++calls[rule] > std::stoul(rule.substr(symbol.size() + 1));
    return fails ? static_cast<unsigned>(std::stoul(rule.substr(rule.rfind(':') + 1))) : 0;
}

/// GPU memory is the host's, under an address that faults if the CPU is given it.
inline constexpr cuda::Address gpuTag = 0x5aULL << 48U;

inline char* behind(cuda::Address address)
{
    return reinterpret_cast<char*>(address ^ gpuTag); // NOLINT(performance-no-int-to-ptr)
}

} // namespace fg::stand_in
