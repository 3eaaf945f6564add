#include "core/plan/paths.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <cstdlib>

namespace fg {
namespace {

std::string home(std::string_view text)
{
    if (text != "~" && !text.starts_with("~/")) {
        throw BadInput(fmt::format("{} names a home by its user. Write the whole path.", quote(text)));
    }
    const char* folder = std::getenv("HOME");
    if (folder == nullptr || folder[0] != '/') {
        throw BadInput(fmt::format("{} needs HOME, which is not set. Write the whole path.", quote(text)));
    }
    return folder;
}

std::filesystem::path folderOf(const std::filesystem::path& file)
{
    std::error_code error;
    auto folder = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error).parent_path(), error);
    if (error || !folder.is_absolute()) {
        throw BadInput("a relative path starts at the plan's folder, which cannot be found. Write the whole path.");
    }
    return folder;
}

} // namespace

std::filesystem::path localPath(std::string_view text, const std::filesystem::path& planFile)
{
    if (text.starts_with('/')) {
        return tidyPath(text);
    }
    if (text.starts_with('~')) {
        return tidyPath(home(text).append(text.substr(1)));
    }
    // The folder has no links in it, so its parent is simply its path without the last part.
    std::filesystem::path folder = folderOf(planFile);
    while (text == ".." || text.starts_with("../")) {
        folder = folder.parent_path();
        text.remove_prefix(std::min<std::size_t>(text.size(), 3));
    }
    return tidyPath(folder.string().append("/").append(text));
}

std::string tidyPath(std::string_view absolute)
{
    std::string tidy;
    for (const std::string_view part : split(absolute, '/')) {
        if (!part.empty() && part != ".") {
            tidy.append("/").append(part);
        }
    }
    return tidy.empty() ? "/" : tidy;
}

} // namespace fg
