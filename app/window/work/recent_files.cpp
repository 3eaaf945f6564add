#include "app/window/work/recent_files.h"

#include "app/window/parts/text.h"

#include <QSettings>

namespace fg {
namespace {

constexpr int mostFiles = 6;
constexpr const char* name = "feedgauge";
constexpr const char* key = "recentFiles";

} // namespace

std::vector<std::filesystem::path> recentFiles()
{
    std::vector<std::filesystem::path> files;
    for (const QString& file : QSettings(name, name).value(key).toStringList().mid(0, mostFiles)) {
        files.push_back(pathOf(file));
    }
    return files;
}

void rememberFile(const std::filesystem::path& file)
{
    QSettings settings(name, name);
    QStringList files = settings.value(key).toStringList();
    files.removeAll(pathText(file));
    files.prepend(pathText(file));
    settings.setValue(key, files.mid(0, mostFiles));
}

} // namespace fg
