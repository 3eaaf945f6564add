#include "agents/loaded/s3/errands.h"

#include <algorithm>
#include <array>
#include <set>

namespace fg {
namespace {

/// A hundred million keys.
constexpr std::size_t mostPages = 100'000;
constexpr std::size_t mostUploads = 1'000'000;

/// Keeps a server from leading a listing in circles, or on for ever.
class PageTrail {
public:
    explicit PageTrail(const std::string& bucket) : bucket_(bucket) {}

    void follow(const std::string& marker, bool isTooLong = false)
    {
        if (!seen_.insert(std::hash<std::string>()(marker)).second || seen_.size() > mostPages || isTooLong) {
            throw Error("cannot list s3://" + bucket_ +
                        ": the server's pages repeat, or do not end. See the server's log.");
        }
    }

private:
    const std::string& bucket_;
    std::set<std::size_t> seen_;
};

} // namespace

S3Errands::S3Errands(S3Site site, std::stop_token stop, S3Patience patience)
    : bucket_(site.bucket), client_(std::move(site), depth, patience), stop_(std::move(stop))
{
}

void S3Errands::waitForSome(std::vector<S3Result>& results)
{
    results.clear();
    while (results.empty()) {
        if (stop_.stop_requested()) {
            client_.abandon(results);
            throw Cancelled();
        }
        client_.wait(monotonicNow() + 50ms, results);
    }
}

S3Result S3Errands::attempt(const S3Request& request)
{
    std::vector<S3Result> results;
    client_.start(0, request);
    waitForSome(results);
    if (onResult) {
        onResult(request.verb, results[0]);
    }
    return std::move(results[0]);
}

S3Result S3Errands::perform(const S3Request& request)
{
    S3Result result = attempt(request);
    if (!result.succeeded()) {
        throw S3Error(result);
    }
    return result;
}

void S3Errands::performAll(std::uint64_t count,
                           const std::function<S3Request(std::uint64_t item, std::uint32_t slot)>& make,
                           const std::function<void(std::uint64_t item, const S3Result&)>& done, std::uint32_t atOnce)
{
    std::array<std::pair<std::uint64_t, S3Verb>, depth> held{};
    std::uint64_t next = 0;
    const auto fill = [&](std::uint32_t slot) {
        if (next < count) {
            const S3Request request = make(next, slot);
            held.at(slot) = {next++, request.verb};
            client_.start(slot, request);
        }
    };
    const auto settle = [&](const S3Result& result) {
        const auto [item, verb] = held.at(result.slot);
        if (onResult) {
            onResult(verb, result);
        }
        if (!result.succeeded()) {
            throw S3Error(result);
        }
        if (done) {
            done(item, result);
        }
        fill(result.slot);
    };
    std::vector<S3Result> results;
    try {
        for (std::uint32_t slot = 0; slot < std::clamp(atOnce, 1U, depth); ++slot) {
            fill(slot);
        }
        while (client_.inFlight() > 0) {
            waitForSome(results);
            std::ranges::for_each(results, settle);
        }
    } catch (...) {
        // The caller's buffers are about to go.
        client_.abandon(results);
        throw;
    }
}

std::optional<std::string> S3Errands::get(const std::string& key, std::size_t limit)
{
    std::string body(limit, '\0');
    const S3Result result = attempt({.verb = S3Verb::Get, .key = key, .into = body});
    if (result.fault == S3Fault::NotFound) {
        return std::nullopt;
    }
    if (!result.succeeded()) {
        throw S3Error(result);
    }
    return body.substr(0, result.bytes);
}

std::optional<std::uint64_t> S3Errands::sizeOf(const std::string& key)
{
    const S3Result result = attempt({.verb = S3Verb::Head, .key = key});
    if (!result.succeeded() && result.fault != S3Fault::NotFound) {
        throw S3Error(result);
    }
    return result.objectSize;
}

void S3Errands::put(const std::string& key, std::string_view body)
{
    perform({.verb = S3Verb::Put, .key = key, .body = body});
}

void S3Errands::remove(std::span<const std::string> keys)
{
    performAll(keys.size(),
               [&](std::uint64_t item, std::uint32_t) { return S3Request{.verb = S3Verb::Delete, .key = keys[item]}; });
}

void S3Errands::list(const std::string& prefix, const std::function<bool(const S3ObjectPage&)>& take,
                     const std::string& delimiter)
{
    PageTrail trail(bucket_);
    S3Request request{.verb = S3Verb::List, .key = prefix, .delimiter = delimiter};
    while (true) {
        const S3ObjectPage page = parseObjectPage(perform(request).text, prefix);
        if (!take(page) || page.next.empty()) {
            return;
        }
        trail.follow(page.next);
        request.after = page.next;
    }
}

std::vector<S3Upload> S3Errands::uploads(const std::string& prefix)
{
    PageTrail trail(bucket_);
    std::vector<S3Upload> all;
    S3Request request{.verb = S3Verb::ListUploads, .key = prefix};
    while (true) {
        const S3UploadPage page = parseUploadPage(perform(request).text, prefix);
        all.insert(all.end(), page.uploads.begin(), page.uploads.end());
        if (page.next.key.empty()) {
            return all;
        }
        trail.follow(page.next.key + '\n' + page.next.id, all.size() > mostUploads);
        request.after = page.next.key;
        request.uploadId = page.next.id;
    }
}

std::string S3Errands::createUpload(const std::string& key)
{
    return perform({.verb = S3Verb::CreateUpload, .key = key}).text;
}

void S3Errands::completeUpload(const S3Upload& upload, std::span<const std::string> etags)
{
    const std::string body = completionOf(etags);
    perform({.verb = S3Verb::CompleteUpload, .key = upload.key, .body = body, .uploadId = upload.id});
}

void S3Errands::abortUpload(const S3Upload& upload)
{
    perform({.verb = S3Verb::AbortUpload, .key = upload.key, .uploadId = upload.id});
}

} // namespace fg
