#pragma once

#include <string>
#include <string_view>

namespace fg {

/// A shared library of the node's. It is never unloaded, as such libraries leave threads behind.
class SharedLibrary {
public:
    /// Takes the first of `files` that loads. If none does, it throws Error: "this node lacks WHAT (FILE): CAUSE.
    /// ADVICE"
    SharedLibrary(std::string_view what, std::initializer_list<std::string> files, std::string_view advice);

    /// Throws Error if the library is too old to have it.
    template <typename Function>
    void bind(Function*& function, const char* name) const
    {
        function = reinterpret_cast<Function*>(require(name));
    }
    /// Null if the library does not have it.
    template <typename Function>
    void bindIfThere(Function*& function, const char* name) const
    {
        function = reinterpret_cast<Function*>(find(name));
    }

    [[nodiscard]] const std::string& file() const { return file_; }

private:
    [[nodiscard]] void* find(const char* name) const;
    [[nodiscard]] void* require(const char* name) const;

    void* handle_ = nullptr;
    std::string what_;
    std::string file_;
};

} // namespace fg
