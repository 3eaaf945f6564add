#include "core/conduct/metrics_server.h"

#include "core/conduct/metrics_reader.h"
#include "core/measure/descriptor.h"
#include "core/plan/commands.h"
#include "core/plan/metrics_address.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <microhttpd.h>

namespace fg {
namespace {

constexpr unsigned mostConnections = 64;
constexpr unsigned idleSeconds = 10;
/// The writer commits no more often.
constexpr Duration shortestLifeOfAPage = 200ms;
/// A page also serves so many times as long as it took to make, whoever asks and however often.
constexpr int restPerEffort = 3;

using Response = std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)>;

Response responseOf(std::string text)
{
    Response response(MHD_create_response_from_buffer(text.size(), text.data(), MHD_RESPMEM_MUST_COPY),
                      MHD_destroy_response);
    if (response) {
        MHD_add_response_header(response.get(), "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    }
    return response;
}

MHD_Result reply(MHD_Connection* connection, unsigned status, const Response& response)
{
    return response ? MHD_queue_response(connection, status, response.get()) : MHD_NO;
}

std::string_view adviceFor(int code)
{
    if (code == EADDRINUSE) {
        return "Give another port, or end the program that has this one; `ss -ltnp` names it.";
    }
    return code == EACCES ? "Give a port from 1024 up." : "Give an address that this machine has, or only a port.";
}

/// Made here, as the library would not say why it failed.
Descriptor listenOn(const MetricsAddress& address)
{
    sockaddr_in four{.sin_family = AF_INET, .sin_port = htons(address.port)};
    sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = htons(address.port)};
    ::inet_pton(AF_INET, address.host.c_str(), &four.sin_addr);
    ::inet_pton(AF_INET6, address.host.c_str(), &six.sin6_addr);
    const auto* bytes = address.isIpv6() ? reinterpret_cast<sockaddr*>(&six) : reinterpret_cast<sockaddr*>(&four);
    Descriptor socket(::socket(bytes->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int yes = 1;
    if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        ::bind(socket.get(), bytes, address.isIpv6() ? sizeof six : sizeof four) != 0 ||
        ::listen(socket.get(), mostConnections) != 0) {
        const int code = errno;
        throw Error(fmt::format("cannot serve /metrics at {}: {}. Nothing was run. {}", address.text(),
                                systemMessage(code), adviceFor(code)));
    }
    return socket;
}

} // namespace

class MetricsServer::Site : Immovable {
public:
    Site(const MetricsAddress& address, const std::filesystem::path& evaluation) : reader_(evaluation)
    {
        // Not select(), as a large cluster's links take the descriptors that it can watch.
        daemon_.reset(MHD_start_daemon(static_cast<unsigned>(MHD_USE_POLL_INTERNAL_THREAD) | MHD_USE_ITC, 0, nullptr,
                                       nullptr, &Site::handle, this, MHD_OPTION_LISTEN_SOCKET,
                                       listenOn(address).release(), MHD_OPTION_CONNECTION_LIMIT, mostConnections,
                                       MHD_OPTION_CONNECTION_TIMEOUT, idleSeconds, MHD_OPTION_END));
        if (!daemon_) {
            throw Error(
                fmt::format("cannot serve /metrics at {}: its thread did not start. Nothing was run. Check this "
                            "user's limits on processes and open files (ulimit -u, -n).",
                            address.text()));
        }
    }

private:
    static MHD_Result handle(void* site, MHD_Connection* connection, const char* url, const char* method,
                             const char* /*version*/, const char* /*upload*/, std::size_t* uploadSize, void** request)
    {
        try {
            if (std::string_view(method) != "GET" && std::string_view(method) != "HEAD") {
                return reply(connection, MHD_HTTP_METHOD_NOT_ALLOWED, responseOf("Only GET is served.\n"));
            }
            // An answer to the first call, which has only the headers, would close the connection.
            if (std::exchange(*request, site) == nullptr || *uploadSize > 0) {
                return *uploadSize == 0 ? MHD_YES : MHD_NO;
            }
            if (std::string_view(url) != "/metrics") {
                return reply(connection, MHD_HTTP_NOT_FOUND, responseOf("feedgauge serves only /metrics.\n"));
            }
            return static_cast<Site*>(site)->serve(connection);
        } catch (const std::exception&) {
            return MHD_NO;
        }
    }

    MHD_Result serve(MHD_Connection* connection)
    {
        if (const Duration began = monotonicNow(); began >= servesUntil_) {
            try {
                page_ = responseOf(reader_.page(began));
                status_ = MHD_HTTP_OK;
            } catch (const Error&) {
                // Its words name this machine's files.
                page_ = responseOf("The evaluation cannot be read at the moment.\n");
                status_ = MHD_HTTP_SERVICE_UNAVAILABLE;
            }
            servesUntil_ = monotonicNow() + std::max(shortestLifeOfAPage, restPerEffort * (monotonicNow() - began));
        }
        return reply(connection, status_, page_);
    }

    MetricsReader reader_;
    Response page_{nullptr, MHD_destroy_response};
    unsigned status_ = MHD_HTTP_OK;
    Duration servesUntil_{};
    std::unique_ptr<MHD_Daemon, decltype(&MHD_stop_daemon)> daemon_{nullptr, MHD_stop_daemon};
};

MetricsServer::MetricsServer(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct)
{
    if (plan.metricsAddress.empty()) {
        return;
    }
    // A plan that is refused must not have had its port open, even for a moment.
    allowedSshConfig(plan, conduct.allowedCommands);
    site_ = std::make_unique<Site>(parseMetricsAddress(plan.metricsAddress), evaluation);
    if (conduct.onNotice) {
        conduct.onNotice(fmt::format("Serving http://{}/metrics while the plan runs.", plan.metricsAddress));
    }
}

MetricsServer::~MetricsServer() = default;

} // namespace fg
