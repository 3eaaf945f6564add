#pragma once

#include "core/measure/text.h"
#include "tests/lab/require.h"
#include "tests/lab/s3_server.h"
#include "tests/lab/scripted_http.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::test {

struct BucketPlan {
    std::string prefix;
    /// The keys of the one workload.
    std::string workload;
    /// Without any, the server's own.
    std::vector<std::string> endpoints;
    /// With one, there are the nodes "node1" and "node2".
    const lab::Sshd* sshd = nullptr;
    int repeats = 1;
};

/// A workbench whose one candidate lies in the lab's bucket.
class OnBucket : public lab::Workbench {
public:
    OnBucket(const lab::S3Server& server, const BucketPlan& parts) : Workbench({}), server_(server)
    {
        options.environment = server.environment();
        setPlan(parts);
    }

    void setPlan(const BucketPlan& parts) const
    {
        const std::string ssh =
            parts.sshd != nullptr ? fmt::format("[ssh]\nconfig = '{}'\n", parts.sshd->config().string()) : "";
        lab::writeFile(plan(),
                       fmt::format("{}[[node]]\nhost = '{}'\n[run]\nrepeats = {}\nscales = ['slice']\n"
                                   "interval = '100ms'\n[[candidate]]\nname = 'A'\npath = 's3://lab/{}'\n"
                                   "endpoint = ['{}']\n[[workload]]\nname = 'work'\n{}\n",
                                   ssh, parts.sshd != nullptr ? "node[1-2]" : "local", parts.repeats, parts.prefix,
                                   parts.endpoints.empty() ? server_.endpoint() : join(parts.endpoints, "', '"),
                                   parts.workload));
    }

private:
    const lab::S3Server& server_;
};

inline std::string spaceOf(const std::string& prefix, const std::string& node = "local")
{
    return fmt::format("{}/feedgauge-{}-{}/", prefix, getuid(), node);
}

inline std::vector<std::string> keysUnder(const lab::S3Server& server, const std::string& prefix)
{
    std::vector<std::string> keys = server.keys();
    std::erase_if(keys, [&](const std::string& key) { return !key.starts_with(prefix); });
    return keys;
}

inline lab::ScriptedAnswer passOn(const lab::HeardRequest& /*request*/)
{
    return {};
}

/// Whether it is for one of a dataset's numbered files.
inline bool isForFile(const lab::HeardRequest& request)
{
    const std::string path = request.target.substr(0, request.target.find('?'));
    return path.find("/dataset-") != std::string::npos && std::isdigit(path.back()) != 0;
}

inline bool readsFile(const lab::HeardRequest& request)
{
    return request.method == "GET" && isForFile(request);
}

inline bool writesFile(const lab::HeardRequest& request)
{
    return request.method == "PUT" && isForFile(request);
}

inline bool isSavedPart(const lab::HeardRequest& request)
{
    return request.target.find("partNumber=") != std::string::npos &&
           request.target.find("/scratch/trial") == std::string::npos;
}

inline std::uint64_t figureOf(const lab::Json& result, const char* series, const char* figure = "count")
{
    return result.at("ops").at(series).at(figure).get<std::uint64_t>();
}

inline constexpr const char* briefly = "warmup = '0s'\nduration = '1s'\n";

} // namespace fg::test
