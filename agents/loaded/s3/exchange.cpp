#include "agents/loaded/s3/exchange.h"

#include "agents/loaded/s3/authorities.h"
#include "core/measure/error.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace fg {
namespace {

constexpr std::size_t longestHead = 64 * kib;
constexpr std::size_t longestRemark = 256 * kib;
/// A thousand keys of 1,024 bytes, each of them escaped.
constexpr std::size_t longestListing = 8 * mib;

/// Long enough to take much with one system call, and short enough to stay in the CPU's cache until it is copied.
long bufferFor(std::size_t bytes)
{
    return std::clamp<long>(static_cast<long>(bytes) + (4 * kib), 16 * kib, 256 * kib);
}

S3Exchange& exchangeAt(void* self)
{
    return *static_cast<S3Exchange*>(self);
}

} // namespace

S3Exchange::S3Exchange(const std::string& caFile, void* owner) : curl_(curl::api()), easy_(curl_.easyInit())
{
    if (easy_ == nullptr) {
        throw Error("libcurl has no memory for another request. Lower the number in flight.");
    }
    set(curl::option::privateData, owner);
    set(curl::option::errorBuffer, error_.data());
    set(curl::option::noSignal, 1L);
    // As AWS's own clients do. HTTP/2 would put all requests on one connection.
    set(curl::option::httpVersion, curl::http11);
    // A proxy from the environment would be measured in the bucket's place.
    set(curl::option::proxy, "");
    // Stores spread clients over their nodes by DNS, and a kept answer would put all our connections on one.
    set(curl::option::dnsCacheTimeout, 0L);
    // In a key, ".." is two dots.
    set(curl::option::pathAsIs, 1L);
    if (!caFile.empty()) {
        set(curl::option::caInfo, caFile.c_str());
        set(curl::option::caPath, static_cast<const char*>(nullptr));
    } else if (const char* folder = hashedAuthorities()) {
        set(curl::option::caInfo, static_cast<const char*>(nullptr));
        set(curl::option::caPath, folder);
    }
    setCallbacks();
}

S3Exchange::~S3Exchange()
{
    curl_.easyCleanup(easy_);
}

void S3Exchange::setCallbacks()
{
    using namespace curl;
    for (const int data :
         {option::headerData, option::writeData, option::readData, option::seekData, option::prerequestData}) {
        set(data, this);
    }
    set<DataCallback>(option::headerFunction, [](char* data, std::size_t, std::size_t count, void* self) {
        return exchangeAt(self).takeHeader({data, count}) ? count : 0;
    });
    set<DataCallback>(option::writeFunction, [](char* data, std::size_t, std::size_t count, void* self) {
        return exchangeAt(self).takeBody({data, count}) ? count : 0;
    });
    set<DataCallback>(option::readFunction, [](char* data, std::size_t size, std::size_t count, void* self) {
        return exchangeAt(self).giveBody({data, size * count});
    });
    set<SeekCallback>(option::seekFunction, [](void* self, std::int64_t offset, int) {
        exchangeAt(self).answer_.moved = std::min<std::uint64_t>(offset, exchangeAt(self).request_->body.size());
        return 0;
    });
    set<PrerequestCallback>(option::prerequestFunction, [](void* self, char*, char*, int, int) {
        ++exchangeAt(self).timesSent_;
        return 0;
    });
}

/// libcurl only reads the list, so it need not be of libcurl's making.
void S3Exchange::setHeaders(const HttpForm& form)
{
    // Waiting for "100 Continue" would add a round trip to every PUT.
    lines_ = {"Expect:", "User-Agent: feedgauge"};
    for (const auto& [name, value] : form.headers) {
        lines_.emplace_back(name).append(": ").append(value);
    }
    list_.resize(lines_.size());
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        list_[i] = {lines_[i].data(), i + 1 < lines_.size() ? &list_[i + 1] : nullptr};
    }
    set(curl::option::httpHeader, list_.data());
}

void S3Exchange::prepare(const std::string& url, const HttpForm& form, const S3Request& request)
{
    request_ = &request;
    answer_ = {};
    error_[0] = '\0';
    headerBytes_ = 0;
    timesSent_ = 0;
    hasBody_ = false;
    lastHeard_ = monotonicNow();
    firstByte_ = lastHeard_;

    const std::string_view method = form.method;
    set(curl::option::url, url.c_str());
    set(curl::option::httpGet, 1L);
    set(curl::option::customRequest, form.method);
    set(curl::option::bufferSize, bufferFor(request.into.size()));
    if (method == "HEAD") {
        set(curl::option::noBody, 1L);
    } else if (method == "PUT" || method == "POST") {
        set(curl::option::upload, 1L);
        set(curl::option::uploadSize, static_cast<std::int64_t>(request.body.size()));
        set(curl::option::uploadBufferSize, bufferFor(request.body.size()));
    }
    setHeaders(form);
}

S3Answer S3Exchange::finish(int code)
{
    answer_.breakage = code;
    if (code != 0) {
        answer_.breakageText = error_[0] != '\0' ? error_.data() : curl_.easyError(code);
    }
    return std::move(answer_);
}

bool S3Exchange::takeHeader(std::string_view line)
{
    if (line.starts_with("HTTP/")) {
        lastHeard_ = monotonicNow();
        firstByte_ = lastHeard_;
    }
    answer_.noteHeader(line);
    headerBytes_ += line.size();
    answer_.overflowed = headerBytes_ > longestHead;
    return !answer_.overflowed;
}

bool S3Exchange::takeBody(std::string_view bytes)
{
    if (bytes.empty()) {
        return true;
    }
    lastHeard_ = monotonicNow();
    // A server can send its headers long before it has any data.
    if (!std::exchange(hasBody_, true)) {
        firstByte_ = lastHeard_;
    }
    if (answer_.bringsDataFor(request_->verb)) {
        const std::span room = request_->into.subspan(answer_.moved);
        answer_.overflowed = bytes.size() > room.size();
        if (!answer_.overflowed) {
            std::memcpy(room.data(), bytes.data(), bytes.size());
            answer_.moved += bytes.size();
        }
    } else {
        const bool isListing = request_->verb == S3Verb::List || request_->verb == S3Verb::ListUploads;
        answer_.overflowed = answer_.text.size() + bytes.size() > (isListing ? longestListing : longestRemark);
        answer_.text += answer_.overflowed ? std::string_view() : bytes;
    }
    return !answer_.overflowed;
}

std::size_t S3Exchange::giveBody(std::span<char> room)
{
    lastHeard_ = monotonicNow();
    const std::span rest = request_->body.subspan(answer_.moved);
    const std::size_t count = std::min(room.size(), rest.size());
    std::ranges::copy(rest.first(count), room.begin());
    answer_.moved += count;
    return count;
}

} // namespace fg
