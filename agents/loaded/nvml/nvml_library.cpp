#include "agents/loaded/nvml/nvml_library.h"

#include "agents/loaded/nvidia/stand_in.h"
#include "core/measure/error.h"

#include <fmt/core.h>

namespace fg::nvml {
namespace {

std::string wordsOf(const Functions& functions, Answer answer)
{
    const char* words = functions.errorString(answer);
    return words != nullptr ? words : fmt::format("error {}", static_cast<unsigned>(answer));
}

const SharedLibrary& loaded()
{
    static const SharedLibrary library("NVML", {"libnvidia-ml.so.1"}, "It comes with NVIDIA's driver.");
    return library;
}

Functions start()
{
    const SharedLibrary& library = loaded();
    const auto bindFirst = [&](auto*& function, const char* symbol) {
        if (function == nullptr) {
            library.bindIfThere(function, symbol);
        }
    };
    Functions functions;
#define FG_BIND(member, symbol) library.bind(functions.member, #symbol);
    FG_NVML_REQUIRED(FG_BIND)
#undef FG_BIND
#define FG_BIND(member, symbol) bindFirst(functions.member, #symbol);
    FG_NVML_OPTIONAL(FG_BIND)
#undef FG_BIND
    if (const Answer answer = functions.init(); answer != Answer::Success) {
        throw Error(fmt::format("{}: {}. Try nvidia-smi on the node.",
                                answer == Answer::DriverNotLoaded ? "this node lacks a running NVIDIA driver for NVML"
                                                                  : "NVML did not start",
                                wordsOf(functions, answer)));
    }
    return functions;
}

} // namespace

const Functions& started()
{
    static const Functions functions = start();
    return functions;
}

bool isStandIn()
{
    return standsIn(loaded());
}

std::string wordsFor(Answer answer)
{
    return wordsOf(started(), answer);
}

} // namespace fg::nvml
