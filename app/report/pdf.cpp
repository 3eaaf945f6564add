#include "app/report/formats.h"
#include "app/report/layout/type.h"
#include "app/report/pages.h"
#include "core/measure/error.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QXmlStreamWriter>

namespace fg {
namespace {

constexpr int pointsPerInch = 72;
constexpr const char* creator = "feedgauge";

QString oneLine(std::string_view text)
{
    return layout::plainText(text).simplified();
}

/// `container` is XMP's kind of list: "Alt", "Seq" or "Bag".
void writeList(QXmlStreamWriter& xml, const QString& name, const QString& container, std::span<const std::string> items)
{
    xml.writeStartElement(name);
    xml.writeStartElement("rdf:" + container);
    for (const std::string& item : items) {
        xml.writeStartElement("rdf:li");
        if (container == "Alt") {
            xml.writeAttribute("xml:lang", "x-default");
        }
        xml.writeCharacters(oneLine(item));
        xml.writeEndElement();
    }
    xml.writeEndElement();
    xml.writeEndElement();
}

/// It is stored uncompressed, so the digests can be found without parsing the PDF.
QByteArray metadataOf(const doc::Document& document)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeProcessingInstruction("xpacket", QString("begin='%1' id='W5M0MpCehiHzreSzNTczkc9d'").arg(QChar(0xfeff)));
    xml.writeStartElement("x:xmpmeta");
    xml.writeAttribute("xmlns:x", "adobe:ns:meta/");
    xml.writeStartElement("rdf:RDF");
    xml.writeAttribute("xmlns:rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#");
    xml.writeStartElement("rdf:Description");
    xml.writeAttribute("rdf:about", "");
    xml.writeAttribute("xmlns:dc", "http://purl.org/dc/elements/1.1/");
    xml.writeAttribute("xmlns:xmp", "http://ns.adobe.com/xap/1.0/");
    xml.writeAttribute("xmlns:feedgauge", "urn:feedgauge:report:1:");
    xml.writeTextElement("xmp:CreatorTool", creator);
    writeList(xml, "dc:title", "Alt", {&document.title, 1});
    if (!document.author.empty()) {
        writeList(xml, "dc:creator", "Seq", {&document.author, 1});
    }
    writeList(xml, "feedgauge:digests", "Bag", document.digests);
    xml.writeEndElement();
    xml.writeEndElement();
    xml.writeEndElement();
    xml.writeProcessingInstruction("xpacket", "end='r'");
    return bytes;
}

} // namespace

QByteArray pdfOf(const doc::Document& document, const DrawnPictures& pictures)
{
    const Pages pages(document, pictures);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setResolution(pointsPerInch);
    pdf.setPageSize(QPageSize(pages.size().toSize()));
    pdf.setPageMargins({});
    pdf.setTitle(oneLine(document.title));
    pdf.setCreator(creator);
    pdf.setDocumentXmpMetadata(metadataOf(document));

    QPainter painter(&pdf);
    bool isSound = painter.isActive();
    for (int page = 0; isSound && page < pages.count(); ++page) {
        isSound = page == 0 || pdf.newPage();
        pages.paint(painter, page);
    }
    if (!isSound || !painter.end()) {
        throw Error("cannot make the PDF: Qt's writer failed. Try again, or write the report as HTML.");
    }
    return buffer.data();
}

} // namespace fg
