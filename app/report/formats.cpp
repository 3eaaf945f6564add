#include "app/report/formats.h"

#include "app/report/replace_file.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace fg {
namespace {

constexpr std::array formats{
    ReportFormat{".pdf", "PDF", pdfOf},
    ReportFormat{".html", "HTML", htmlOf},
    ReportFormat{".xlsx", "XLSX", xlsxOf, false},
};

bool isDatabase(const std::filesystem::path& file)
{
    constexpr std::string_view signature = "SQLite format 3";
    std::string start(signature.size(), '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == signature;
}

} // namespace

std::span<const ReportFormat> reportFormats()
{
    return formats;
}

const ReportFormat& formatOf(const std::filesystem::path& file)
{
    const auto* found = std::ranges::find(formats, lowerCase(file.extension().string()), &ReportFormat::ending);
    if (found == formats.end()) {
        std::vector<std::string> endings(formats.size());
        std::ranges::transform(formats, endings.begin(), &ReportFormat::ending);
        throw BadInput(fmt::format("cannot write {}: its ending names no format of report. End it in one of {}.",
                                   file.string(), join(endings, ", ")));
    }
    return *found;
}

void checkReportFile(const std::filesystem::path& file)
{
    requireReplaceable(file);
    formatOf(file);
    if (isDatabase(file)) {
        throw BadInput(fmt::format(
            "cannot write {}: it is an evaluation or another database, which would be lost. Choose another name.",
            file.string()));
    }
}

void saveReports(const doc::Document& document, const DrawnPictures& pictures,
                 std::span<const std::filesystem::path> files, const std::stop_token& stop)
{
    std::ranges::for_each(files, checkReportFile);
    std::vector<QByteArray> made;
    made.reserve(files.size());
    for (const std::filesystem::path& file : files) {
        made.push_back(formatOf(file).bytesOf(document, pictures));
        if (stop.stop_requested()) {
            throw Cancelled();
        }
    }
    for (std::size_t index = 0; index < files.size(); ++index) {
        replaceFile(files[index], {made[index].constData(), static_cast<std::size_t>(made[index].size())});
    }
}

} // namespace fg
