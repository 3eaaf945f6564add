#include "core/transfer/zip_file.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <zip.h>

#include <ctime>

namespace fg {

void writeZipFile(const std::filesystem::path& file, std::span<const ZipEntry> entries)
{
    const std::time_t seconds = std::time(nullptr);
    std::tm now{};
    localtime_r(&seconds, &now);
    zip_fileinfo info{};
    info.tmz_date.tm_sec = now.tm_sec;
    info.tmz_date.tm_min = now.tm_min;
    info.tmz_date.tm_hour = now.tm_hour;
    info.tmz_date.tm_mday = now.tm_mday;
    info.tmz_date.tm_mon = now.tm_mon;
    info.tmz_date.tm_year = now.tm_year + 1900;

    zipFile zip = zipOpen(file.c_str(), APPEND_STATUS_CREATE);
    bool whole = zip != nullptr;
    for (const ZipEntry& entry : entries) {
        whole = whole &&
                zipOpenNewFileInZip(zip, entry.name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                                    Z_DEFAULT_COMPRESSION) == ZIP_OK &&
                zipWriteInFileInZip(zip, entry.bytes.data(), static_cast<unsigned>(entry.bytes.size())) == ZIP_OK &&
                zipCloseFileInZip(zip) == ZIP_OK;
    }
    if (zip == nullptr || zipClose(zip, nullptr) != ZIP_OK || !whole) {
        throw Error(fmt::format("cannot write a zip file in {}. Check that there is space.",
                                std::filesystem::absolute(file).parent_path().string()));
    }
}

} // namespace fg
