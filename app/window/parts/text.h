#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

namespace fg {

QString qtText(std::string_view utf8);
QString pathText(const std::filesystem::path& path);
std::filesystem::path pathOf(const QString& text);
/// With "~" for the user's home.
QString shortPathText(const std::filesystem::path& path);

// Qt reads markup into tool tips, buttons and titles. These keep someone's name as it was written.

QString literalToolTip(const QString& text);
QString literalButtonText(QString text);
QString literalWindowTitle(QString text);

} // namespace fg
