#include "app/report/layout/logo.h"

#include "core/measure/error.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QSvgRenderer>
#include <QXmlStreamReader>

namespace fg::layout {
namespace {

constexpr qint64 mostPixels = 25'000'000;
constexpr int mostElements = 20'000;
/// Over 600 to the inch, at the size that it is printed in.
constexpr QSize sharpEnough{1200, 450};

[[noreturn]] void refuse(const std::string& cause)
{
    throw BadInput("cannot print the logo: " + cause +
                   ". Save it again as a plain PNG, JPEG or SVG and choose that, or remove the report's logo.");
}

QByteArray bytesOf(const QByteArray& uri)
{
    const QByteArray separator = ";base64,";
    const qsizetype start = uri.indexOf(separator);
    if (!uri.startsWith("data:image/") || start < 0) {
        refuse("what the evaluation holds is not a picture");
    }
    return QByteArray::fromBase64(uri.sliced(start + separator.size()));
}

/// By the bytes, since files are often misnamed. Null for anything else.
const char* rasterFormatOf(const QByteArray& bytes)
{
    if (bytes.startsWith("\x89PNG")) {
        return "png";
    }
    return bytes.startsWith("\xff\xd8\xff") ? "jpeg" : nullptr;
}

QImage decode(QByteArray bytes, qint64& pixelsLeft)
{
    if (rasterFormatOf(bytes) == nullptr) {
        refuse("a picture inside it is neither a PNG nor a JPEG");
    }
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer, rasterFormatOf(bytes));
    reader.setAutoDetectImageFormat(false);
    reader.setAutoTransform(true);
    const QSize size = reader.size();
    pixelsLeft -= static_cast<qint64>(size.width()) * size.height();
    if (pixelsLeft < 0) {
        refuse("it has more than 25 million pixels");
    }
    QImage image = size.isEmpty() ? QImage() : reader.read();
    if (image.isNull()) {
        refuse("the picture is damaged");
    }
    return image;
}

void checkElement(const QXmlStreamReader& xml, qint64& pixelsLeft)
{
    const bool isImage = xml.name() == u"image";
    for (const QXmlStreamAttribute& attribute : xml.attributes()) {
        if (attribute.name() != u"href" || xml.name() == u"a" || (!isImage && attribute.value().startsWith('#'))) {
            continue;
        }
        const QByteArray target = attribute.value().trimmed().toUtf8();
        if (!target.startsWith("data:") || target.count("base64,") != 1) {
            refuse("the SVG refers to another file");
        }
        decode(bytesOf(target), pixelsLeft);
    }
}

/// Qt's renderer would read whatever pictures and style sheets it names into the report.
void requireSelfContained(const QByteArray& svg)
{
    QXmlStreamReader xml(svg);
    qint64 pixelsLeft = mostPixels;
    for (int elements = 0; !xml.atEnd(); xml.readNext()) {
        if (xml.isProcessingInstruction() && xml.processingInstructionTarget() == u"xml-stylesheet") {
            refuse("the SVG refers to another file");
        }
        if (xml.isStartElement()) {
            checkElement(xml, pixelsLeft);
            if (++elements > mostElements) {
                refuse("the SVG has more than 20,000 parts");
            }
        }
    }
    if (xml.hasError()) {
        refuse("it is damaged, or not a PNG, JPEG or SVG");
    }
}

} // namespace

Logo::Logo(std::string_view uri)
{
    const QByteArray bytes = bytesOf(QByteArray(uri.data(), static_cast<qsizetype>(uri.size())));
    if (rasterFormatOf(bytes) != nullptr) {
        qint64 pixelsLeft = mostPixels;
        image_ = decode(bytes, pixelsLeft);
        size_ = image_.size();
        if (image_.width() > sharpEnough.width() || image_.height() > sharpEnough.height()) {
            image_ = image_.scaled(image_.size().scaled(sharpEnough, Qt::KeepAspectRatio).expandedTo({1, 1}),
                                   Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        }
        return;
    }
    requireSelfContained(bytes);
    const QSvgRenderer renderer(bytes);
    svg_ = bytes;
    size_ = renderer.viewBoxF().size();
    if (!renderer.isValid() || size_.isEmpty()) {
        refuse("the SVG is damaged or shows nothing");
    }
}

void Logo::paint(QPainter& painter, const QRectF& target) const
{
    if (svg_.isEmpty()) {
        painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::LosslessImageRendering);
        painter.drawImage(target, image_);
    } else {
        painter.setClipRect(target, Qt::IntersectClip);
        QSvgRenderer(svg_).render(&painter, target);
    }
}

} // namespace fg::layout
