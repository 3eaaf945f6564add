#pragma once

#include "app/report/formats.h"
#include "core/measure/error.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"

#include <QMap>
#include <QXmlStreamReader>

namespace fg::test {

inline void writeWorkbook(const doc::Document& document, const std::filesystem::path& file)
{
    lab::writeFile(file, xlsxOf(document, {}).toStdString());
}

/// An XLSX file, unzipped and read without the library that wrote it. Throws if any part is not well-formed.
class Workbook {
public:
    struct Cell {
        QString value;
        bool isText = false;
        QString formula;
        QString format;
    };

    explicit Workbook(const std::filesystem::path& file)
    {
        if (lab::run({"unzip", "-q", file, "-d", folder_.path()}).status != 0) {
            throw Error("cannot unzip " + file.string());
        }
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_.path())) {
            if (entry.is_regular_file()) {
                walk(entry.path(), [](QXmlStreamReader&) {});
                everything += QString::fromStdString(lab::readFile(entry.path()));
            }
        }
        readStyles();
        walk("xl/sharedStrings.xml", [&](QXmlStreamReader& xml) {
            if (xml.name() == u"si") {
                strings_ << xml.readElementText(QXmlStreamReader::IncludeChildElements);
            }
        });
        walk("xl/workbook.xml", [&](QXmlStreamReader& xml) {
            if (xml.name() == u"sheet") {
                names << attribute(xml, "name");
                readSheet("xl/worksheets/sheet" + std::to_string(names.size()) + ".xml");
            }
        });
    }

    [[nodiscard]] QString part(const std::string& name) const
    {
        return QString::fromStdString(lab::readFile(folder_ / name));
    }

    /// In the column with that letter, of the first row that starts with the label.
    [[nodiscard]] Cell beside(int sheet, const QString& label, const QString& column) const
    {
        int first = 0;
        for (const auto& [address, cell] : sheets.at(sheet).toStdMap()) {
            const int row = address.mid(1).toInt();
            first = address.startsWith('A') && cell.value == label && (first == 0 || row < first) ? row : first;
        }
        return sheets.at(sheet).value(column + QString::number(first), {"no such cell"});
    }

    QStringList names;
    /// By address.
    QList<QMap<QString, Cell>> sheets;
    /// All the parts, one after another.
    QString everything;

private:
    static QString attribute(const QXmlStreamReader& xml, const QString& name)
    {
        return xml.attributes().value(name).toString();
    }

    void walk(const std::filesystem::path& name, const std::function<void(QXmlStreamReader&)>& atElement) const
    {
        QXmlStreamReader xml(QByteArray::fromStdString(lab::readFile(folder_ / name)));
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement) {
                atElement(xml);
            }
        }
        if (xml.hasError()) {
            throw Error(name.string() + ": " + xml.errorString().toStdString());
        }
    }

    void readStyles()
    {
        QMap<QString, QString> codes{{"3", "#,##0"}, {"4", "#,##0.00"}, {"49", "@"}};
        bool ofCells = false;
        walk("xl/styles.xml", [&](QXmlStreamReader& xml) {
            ofCells = ofCells || xml.name() == u"cellXfs";
            if (xml.name() == u"numFmt") {
                codes[attribute(xml, "numFmtId")] = attribute(xml, "formatCode");
            } else if (xml.name() == u"xf" && ofCells) {
                formats_ << codes.value(attribute(xml, "numFmtId"));
            }
        });
    }

    void readSheet(const std::string& name)
    {
        QMap<QString, Cell>& cells = sheets.emplaceBack();
        QString address;
        QString type;
        walk(name, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"c") {
                address = attribute(xml, "r");
                type = attribute(xml, "t");
                cells[address] = {.isText = type.startsWith('s'),
                                  .format = formats_.value(attribute(xml, "s").toInt())};
            } else if (xml.name() == u"f") {
                cells[address].formula = xml.readElementText();
            } else if (xml.name() == u"v") {
                const QString value = xml.readElementText();
                cells[address].value = type == "s" ? strings_.at(value.toInt()) : value;
            }
        });
    }

    lab::TempDir folder_;
    QStringList strings_;
    QStringList formats_;
};

} // namespace fg::test
