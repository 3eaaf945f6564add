#include "plots/export.h"

#include "core/measure/error.h"
#include "core/measure/whole_file.h"
#include "plots/theme.h"

#include <QBuffer>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <array>

namespace fg {
namespace {

/// At this resolution a pixel of the figure is a point, in which both formats measure their fonts and pages.
constexpr int pointsPerInch = 72;

void writePng(Chart& chart, QIODevice& out)
{
    imageOf(chart).save(&out, "PNG");
}

void writeSvg(Chart& chart, QIODevice& out)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(pointsPerInch);
    svg.setSize(chart.exportSize());
    svg.setViewBox(QRect({}, chart.exportSize()));
    // The generator's own title is not escaped, so the figure's cannot go there.
    svg.setTitle("feedgauge");
    svg.setDescription("A figure from feedgauge");
    chart.drawExport(svg);
}

void writePdf(Chart& chart, QIODevice& out)
{
    QPdfWriter pdf(&out);
    pdf.setResolution(pointsPerInch);
    pdf.setPageSize(QPageSize(chart.exportSize(), {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    pdf.setTitle(chart.accessibleName());
    pdf.setCreator("feedgauge");
    chart.drawExport(pdf);
}

void writeCsv(Chart& chart, QIODevice& out)
{
    out.write(chart.table().csv());
}

struct Writer {
    FigureFormat format;
    const char* name;
    const char* action;
    void (*write)(Chart&, QIODevice&);
};

constexpr std::array writers{
    Writer{FigureFormat::Png, "PNG", "Save as &PNG…", writePng},
    Writer{FigureFormat::Svg, "SVG", "Save as &SVG…", writeSvg},
    Writer{FigureFormat::Pdf, "PDF", "Save as PD&F…", writePdf},
    Writer{FigureFormat::Csv, "CSV", "Save as &CSV…", writeCsv},
};

/// "Read p99, simulated" becomes "read-p99-simulated".
QString fileNameOf(const QString& title)
{
    const QRegularExpression between(R"([^\p{L}\p{N}]+)");
    const QString name = title.toLower().split(between, Qt::SkipEmptyParts).join('-').left(60);
    return name.isEmpty() ? "figure" : name;
}

void askWhere(Chart& chart, const Writer& writer)
{
    const QString suffix = QString(writer.name).toLower();
    auto* dialog = new QFileDialog(&chart, "Save the figure – feedgauge", {}, writer.name + (" (*." + suffix + ")"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(fileNameOf(chart.accessibleName()) + '.' + suffix);
    QObject::connect(dialog, &QFileDialog::fileSelected, &chart,
                     [&chart, format = writer.format](const QString& file) { saveAs(chart, format, file); });
    dialog->open();
}

} // namespace

QMargins exportMargins()
{
    return {scaled(16), scaled(10), scaled(6), scaled(10)};
}

QImage imageOf(Chart& chart)
{
    QImage image(chart.exportSize() * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    chart.drawExport(image);
    return image;
}

QByteArray exported(Chart& chart, FigureFormat format)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    std::ranges::find(writers, format, &Writer::format)->write(chart, buffer);
    return buffer.data();
}

void saveAs(Chart& chart, FigureFormat format, const QString& file)
{
    const QByteArray bytes = exported(chart, format);
    if (const int cause = writeWholeFile(QFile::encodeName(file).toStdString(), bytes.toStdString()); cause != 0) {
        emit chart.failed(QString("cannot save the figure as %1: %2. Choose another folder or name.")
                              .arg(file, QString::fromStdString(systemMessage(cause))));
    }
}

void addExportActions(QMenu& menu, Chart& chart)
{
    const auto add = [&](const QString& text, auto work) {
        QAction* action = menu.addAction(text);
        action->setEnabled(chart.hasValues());
        QObject::connect(action, &QAction::triggered, &chart, std::move(work));
    };
    add("Copy &image", [&chart] { QGuiApplication::clipboard()->setImage(imageOf(chart)); });
    add("Copy &data", [&chart] { chart.table().copy(); });
    menu.addSeparator();
    for (const Writer& writer : writers) {
        add(writer.action, [&chart, &writer] { askWhere(chart, writer); });
    }
}

} // namespace fg
