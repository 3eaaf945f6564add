#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

// Keys and ids are as the server gave them, decoded: put them through quote() for a message.

struct S3Object {
    std::string key;
    std::uint64_t size = 0;
};

struct S3ObjectPage {
    std::vector<S3Object> objects;
    /// With a delimiter: the common prefixes, each of which ends in it.
    std::vector<std::string> folders;
    /// Empty on the last page.
    std::string next;
};

struct S3Upload {
    std::string key;
    std::string id;
};

struct S3UploadPage {
    std::vector<S3Upload> uploads;
    /// Its key is empty on the last page.
    S3Upload next;
};

// Both throw Error with the cause if it is no such listing. What does not start with `prefix` is left out, so a server
// that ignores the prefix cannot make us delete another's objects.
S3ObjectPage parseObjectPage(std::string_view xml, std::string_view prefix);
S3UploadPage parseUploadPage(std::string_view xml, std::string_view prefix);

} // namespace fg
