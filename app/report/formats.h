#pragma once

#include "app/report/drawings.h"

#include <filesystem>
#include <span>
#include <stop_token>

// All of these are safe on any thread, and throw BadInput or Error.
namespace fg {

QByteArray pdfOf(const doc::Document& document, const DrawnPictures& pictures);
QByteArray htmlOf(const doc::Document& document, const DrawnPictures& pictures);
QByteArray xlsxOf(const doc::Document& document, const DrawnPictures& pictures);

struct ReportFormat {
    /// ".pdf", and "PDF".
    std::string_view ending;
    std::string_view name;
    QByteArray (*bytesOf)(const doc::Document&, const DrawnPictures&);
    bool hasPictures = true;
};
std::span<const ReportFormat> reportFormats();
/// By its ending, in any letter case.
const ReportFormat& formatOf(const std::filesystem::path& file);

/// Throws BadInput if no report can be saved under that name, so that no work is wasted on it. An evaluation is never
/// replaced, whatever it is called.
void checkReportFile(const std::filesystem::path& file);

/// Replaces each file whole, or leaves it as it was. None is touched before all are made; until then, a stop throws
/// Cancelled.
void saveReports(const doc::Document& document, const DrawnPictures& pictures,
                 std::span<const std::filesystem::path> files, const std::stop_token& stop = {});

} // namespace fg
