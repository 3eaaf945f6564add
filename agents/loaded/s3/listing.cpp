#include "agents/loaded/s3/listing.h"

#include "agents/loaded/s3/xml.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

namespace fg {
namespace {

[[noreturn]] void refuse(const std::string& cause)
{
    throw Error("cannot read the server's listing: " + cause + ". Check that the endpoint is that of its S3 service.");
}

XmlElement listingIn(std::string_view xml, const std::string& name)
{
    std::optional<XmlElement> root = parseXml(xml);
    if (!root || root->name != name) {
        refuse("it is not a whole " + name);
    }
    return std::move(*root);
}

bool goesOn(const XmlElement& listing)
{
    return lowerCase(trim(listing.textOf("IsTruncated"))) == "true";
}

bool liesUnder(std::string_view key, std::string_view prefix)
{
    return !key.empty() && key.starts_with(prefix);
}

} // namespace

S3ObjectPage parseObjectPage(std::string_view xml, std::string_view prefix)
{
    const XmlElement listing = listingIn(xml, "ListBucketResult");
    S3ObjectPage page;
    for (const XmlElement& entry : listing.children) {
        if (entry.name == "Contents" && liesUnder(entry.textOf("Key"), prefix)) {
            const auto size = wholeNumberIn(trim(entry.textOf("Size")));
            if (!size) {
                refuse(quote(entry.textOf("Key")) + " has no size");
            }
            page.objects.push_back({std::string(entry.textOf("Key")), *size});
        } else if (entry.name == "CommonPrefixes" && liesUnder(entry.textOf("Prefix"), prefix)) {
            page.folders.emplace_back(entry.textOf("Prefix"));
        }
    }
    if (goesOn(listing)) {
        page.next = listing.textOf("NextContinuationToken");
        if (page.next.empty()) {
            refuse("it has more pages and no token for the next, as from a server without ListObjectsV2");
        }
    }
    return page;
}

S3UploadPage parseUploadPage(std::string_view xml, std::string_view prefix)
{
    const XmlElement listing = listingIn(xml, "ListMultipartUploadsResult");
    S3UploadPage page;
    S3Upload last;
    for (const XmlElement& entry : listing.children) {
        if (entry.name != "Upload") {
            continue;
        }
        last = {std::string(entry.textOf("Key")), std::string(entry.textOf("UploadId"))};
        if (last.id.empty()) {
            refuse("an upload has no id");
        }
        if (liesUnder(last.key, prefix)) {
            page.uploads.push_back(last);
        }
    }
    if (goesOn(listing)) {
        // Some servers leave one marker out.
        const std::string_view key = listing.textOf("NextKeyMarker");
        const std::string_view id = listing.textOf("NextUploadIdMarker");
        page.next = {key.empty() ? last.key : std::string(key), id.empty() ? last.id : std::string(id)};
        if (page.next.key.empty()) {
            refuse("it has more pages and no marker for the next");
        }
    }
    return page;
}

} // namespace fg
