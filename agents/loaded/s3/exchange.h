#pragma once

#include "agents/loaded/s3/answer.h"
#include "agents/loaded/s3/curl_api.h"
#include "agents/loaded/s3/signature.h"
#include "core/measure/immovable.h"

#include <array>

namespace fg {

/// One of libcurl's handles, which carries one try at a time.
class S3Exchange : Immovable {
public:
    /// With an empty `caFile`, the node's own authorities are trusted. libcurl gives `owner` back with the handle.
    S3Exchange(const std::string& caFile, void* owner);
    ~S3Exchange();

    [[nodiscard]] void* handle() const { return easy_; }

    /// The handle is then ready to be added. The request must last until the try has ended.
    void prepare(const std::string& url, const HttpForm& form, const S3Request& request);
    /// `code` is libcurl's.
    S3Answer finish(int code);

    /// Clock readings: when a byte last moved, or else the try began, and when the first one came.
    [[nodiscard]] Duration lastHeard() const { return lastHeard_; }
    [[nodiscard]] Duration firstByte() const { return firstByte_; }
    /// libcurl sends a request again by itself if a kept connection turns out dead. It tells from 7.80.
    [[nodiscard]] std::uint32_t timesSent() const { return std::max(timesSent_, 1U); }

private:
    template <typename Value>
    void set(int option, Value value) const
    {
        curl_.easySetOption(easy_, option, value);
    }
    void setCallbacks();
    void setHeaders(const HttpForm& form);
    bool takeHeader(std::string_view line);
    bool takeBody(std::string_view bytes);
    std::size_t giveBody(std::span<char> room);

    const curl::Functions& curl_;
    void* easy_;
    std::array<char, curl::errorSize> error_{};
    std::vector<std::string> lines_;
    std::vector<curl::HeaderList> list_;
    const S3Request* request_ = nullptr;
    S3Answer answer_;
    std::size_t headerBytes_ = 0;
    std::uint32_t timesSent_ = 0;
    bool hasBody_ = false;
    Duration lastHeard_{};
    Duration firstByte_{};
};

} // namespace fg
