#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

namespace fg {

QString qtText(std::string_view utf8);
/// With a capital at the start.
QString capitalised(const QString& text);
/// With no line break between a number and its unit, and no figure drawn into a name that runs from right to left.
QString sentenceText(std::string_view utf8);
QString pathText(const std::filesystem::path& path);
std::filesystem::path pathOf(const QString& text);
/// With "~" for the user's home.
QString shortPathText(const std::filesystem::path& path);

// Qt reads markup into tool tips, buttons and titles. These keep someone's name as it was written.

QString literalToolTip(const QString& text);
QString literalButtonText(QString text);
QString literalWindowTitle(QString text);

} // namespace fg
