#include "agents/loaded/library.h"

#include "core/measure/error.h"

#include <dlfcn.h>
#include <fmt/core.h>

namespace fg {

SharedLibrary::SharedLibrary(std::string_view what, std::initializer_list<std::string> files, std::string_view advice)
    : what_(what)
{
    std::string cause = "it is not on the library path";
    for (const std::string& file : files) {
        handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) {
            file_ = file;
            return;
        }
        // One that is there and does not load says more than those that are absent.
        if (const char* said = dlerror();
            said != nullptr && !std::string_view(said).starts_with(file + ": cannot open shared object file")) {
            cause = said;
        }
    }
    throw Error(fmt::format("this node lacks {} ({}): {}. {}", what, *files.begin(), cause, advice));
}

void* SharedLibrary::find(const char* name) const
{
    return dlsym(handle_, name);
}

void* SharedLibrary::require(const char* name) const
{
    void* symbol = find(name);
    if (symbol == nullptr) {
        throw Error(fmt::format("{} on this node is too old: {} has no {}. Install a newer one.", what_, file_, name));
    }
    return symbol;
}

} // namespace fg
