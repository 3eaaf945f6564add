#include "agents/loaded/s3/authorities.h"

#include "agents/loaded/s3/client.h"

#include <fstream>

namespace fg {
namespace {

/// Such as "002c0b4f.0".
bool isHashName(std::string_view name)
{
    return name.size() == 10 && name.find_first_not_of("0123456789abcdef") == 8 && name[8] == '.' && name[9] >= '0' &&
           name[9] <= '9';
}

} // namespace

bool holdsBundleByHash(const std::filesystem::path& folder)
{
    std::size_t bundled = 0;
    std::ifstream bundle(folder / "ca-certificates.crt");
    for (std::string line; std::getline(bundle, line);) {
        bundled += line.starts_with("-----BEGIN ") ? 1 : 0;
    }
    std::size_t hashed = 0;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
        hashed += isHashName(entry->path().filename().string()) ? 1 : 0;
    }
    return bundled > 0 && hashed >= bundled;
}

const char* hashedAuthorities()
{
    constexpr const char* folder = "/etc/ssl/certs";
    static const bool serves = loadS3Libraries().find(" OpenSSL/") != std::string::npos && holdsBundleByHash(folder);
    return serves ? folder : nullptr;
}

} // namespace fg
