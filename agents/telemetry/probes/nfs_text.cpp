#include "agents/telemetry/probes/nfs_text.h"

#include "agents/telemetry/counter_text.h"

namespace fg {
namespace {

/// The kernel writes a space as \040, and so on.
std::string unescaped(std::string_view word)
{
    std::string text;
    for (std::size_t at = 0; at < word.size(); ++at) {
        const std::string_view code = word.substr(at + 1, 3);
        if (word[at] == '\\' && code.size() == 3 && code.find_first_not_of("01234567") == std::string_view::npos) {
            text += static_cast<char>(((code[0] - '0') * 64) + ((code[1] - '0') * 8) + (code[2] - '0'));
            at += code.size();
        } else {
            text += word[at];
        }
    }
    return text;
}

/// From "device SOURCE mounted on POINT with fstype nfs4 statvers=1.1". Empty for another file system.
std::string nfsPointIn(std::string_view line)
{
    constexpr std::string_view label = " mounted on ";
    const std::size_t at = line.rfind(label);
    line.remove_prefix(at == std::string_view::npos ? line.size() : at + label.size());
    const std::string_view point = takeWord(line);
    return line.starts_with(" with fstype nfs ") || line.starts_with(" with fstype nfs4 ") ? unescaped(point) : "";
}

void addOperation(NfsMountStats& mount, std::string_view label, std::string_view line)
{
    // Requests, transmissions, timeouts, bytes each way, three times, and from Linux 5.3 errors.
    const std::vector<std::uint64_t> counts = countersIn(line);
    if (label.ends_with(':') && counts.size() >= 8) {
        label.remove_suffix(1);
        mount.operations.push_back({std::string(label), counts[0], counts[1], counts[5], counts[6]});
    }
}

void addBytes(NfsMountStats& mount, std::string_view line)
{
    // Pairs of read and written: through the cache, direct, by the server, and in pages.
    if (const std::vector<std::uint64_t> counts = countersIn(line); counts.size() == 8) {
        mount.serverRead = counts[4];
        mount.serverWritten = counts[5];
    }
}

} // namespace

std::vector<NfsMountStats> parseMountStats(std::string_view text, std::string_view onlyAt)
{
    std::vector<NfsMountStats> mounts;
    bool isWanted = false;
    bool inOperations = false;
    for (std::string_view line; takeWholeLine(text, line);) {
        if (line.starts_with("device ") || line.starts_with("no device ")) {
            std::string point = nfsPointIn(line);
            isWanted = !point.empty() && (onlyAt.empty() || point == onlyAt);
            inOperations = false;
            if (isWanted) {
                mounts.emplace_back().point = std::move(point);
            }
            continue;
        }
        if (!isWanted) {
            continue;
        }
        NfsMountStats& mount = mounts.back();
        const std::string_view label = takeWord(line);
        if (label == "per-op") {
            inOperations = true;
        } else if (inOperations) {
            addOperation(mount, label, line);
        } else if (label == "bytes:") {
            addBytes(mount, line);
        } else if (label == "xprt:") {
            mount.transport = takeWord(line);
            ++mount.connections;
        }
    }
    return mounts;
}

} // namespace fg
