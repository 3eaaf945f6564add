#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

inline constexpr std::size_t mostEndpoints = 32;
/// S3 takes keys of 1,024 bytes. The rest is for our folder, the node's name and the object's.
inline constexpr std::size_t longestBucketPrefix = 512;

/// Whether it starts with "s3://", in any case.
constexpr bool isBucketPath(std::string_view path)
{
    return path.size() >= 5 && (path[0] == 's' || path[0] == 'S') && path.substr(1).starts_with("3://");
}

struct BucketPath {
    /// Letters, digits, dots, hyphens and underscores only.
    std::string name;
    /// Empty, or without a slash at either end. Any UTF-8 but control characters, as it is in the keys: not encoded.
    std::string prefix;

    /// "s3://NAME" or "s3://NAME/PREFIX".
    [[nodiscard]] std::string text() const;
};

/// Throws BadInput with the cause and the next step. It never repeats the path, which may hold a secret.
BucketPath parseBucketPath(std::string_view path);

/// "https://host:port", in lower case, without the usual port, a path or a final slash. Throws like parseBucketPath.
std::string parseEndpoint(std::string_view url);

/// "s3://NAME/PREFIX via URL, URL": the form in which a run keeps its path, so that all that compares paths also tells
/// endpoints apart.
std::string withEndpoints(std::string_view path, const std::vector<std::string>& endpoints);
/// The parts of that. Any other path stays as it is, and has no endpoints.
std::string plannedPathOf(std::string_view storedPath);
std::vector<std::string> endpointsIn(std::string_view storedPath);

/// Whose AWS variables and files are used. Either takes the workbench's, and each node's own if it has none.
enum class CredentialSource : std::uint8_t { Either, Workbench, Node };

/// How a plan says that a bucket is reached. It holds no secret.
struct BucketAccess {
    /// At least one, each as parseEndpoint gives it, no two alike, and sorted.
    std::vector<std::string> endpoints;
    /// Empty when the plan gives none.
    std::string region;
    std::string profile;
    /// An absolute path on the workbench's machine and the certificates in it, or nothing.
    std::string caFile;
    std::string caText;
    /// The bucket is named in the host, and not in the path.
    bool virtualHost = false;
    CredentialSource credentials = CredentialSource::Either;
    /// "FILE:LINE: sentence", on the plan's workloads that it cannot run.
    std::vector<std::string> leftOut;
};

} // namespace fg
