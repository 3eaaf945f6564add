#include "app/window/parts/text.h"

#include <QDir>
#include <QRegularExpression>

namespace fg {

QString qtText(std::string_view utf8)
{
    return QString::fromUtf8(QByteArrayView(utf8));
}

QString capitalised(const QString& text)
{
    return text.left(1).toUpper() + text.mid(1);
}

QString sentenceText(std::string_view utf8)
{
    static const QRegularExpression gap(R"((?<=\d) (?=([nµm]?s|[KMGT]?i?B)\b)|(?<=≥) )");
    static const QRegularExpression backwards(R"(([\p{Arabic}\p{Hebrew}]+( +[\p{Arabic}\p{Hebrew}]+)*))");
    return qtText(utf8).replace(gap, "\u00a0").replace(backwards, "\u200e\\1\u200e");
}

QString pathText(const std::filesystem::path& path)
{
    return QFile::decodeName(path.c_str());
}

std::filesystem::path pathOf(const QString& text)
{
    return QFile::encodeName(text).toStdString();
}

QString shortPathText(const std::filesystem::path& path)
{
    const QString text = pathText(path);
    const QString home = QDir::homePath();
    return text.startsWith(home + "/") ? "~" + text.mid(home.size()) : text;
}

QString literalToolTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString literalButtonText(QString text)
{
    return text.replace("&", "&&");
}

QString literalWindowTitle(QString text)
{
    return text.replace("[*]", "[*][*]");
}

} // namespace fg
