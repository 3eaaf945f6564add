#include "core/record/signals/endpoints.h"

#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/endpoint_rates.h"
#include "agents/telemetry/probes/page_watch.h"
#include "core/measure/error.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace fg {
namespace {

constexpr std::size_t mostSeries = 48;
constexpr std::size_t mostQueues = 16;

class EndpointReader {
public:
    explicit EndpointReader(const Endpoint& endpoint) : endpoint_(endpoint), watch_(endpoint.url) {}

    void ask() { isAsked_ = watch_.ask(); }

    void read(Duration until, Gauges& gauges)
    {
        if (isAsked_) {
            values_.clear();
            queues_.clear();
            const std::optional<PageWatch::Page> page = watch_.take(until);
            if (!page) {
                gauges.lacks(endpoint_.name + ".late", "its page was late for some beats, which are gaps.");
            } else if (!page->problem.empty()) {
                gauges.lacks(endpoint_.name, page->problem);
            } else {
                takeIn(*page, gauges);
            }
        }
        for (const EndpointValue& each : values_) {
            gauges.level(sig::endpointPrefix + each.name, subjectOf(each), each.value);
        }
        for (const EndpointValue& each : queues_) {
            gauges.level(sig::endpointQueue, subjectOf(each), each.value);
            if (endpoint_.queueLimit > 0 && std::isfinite(each.value)) {
                gauges.level(sig::endpointQueueLimit, subjectOf(each), static_cast<double>(endpoint_.queueLimit));
            }
        }
    }

private:
    [[nodiscard]] std::string subjectOf(const EndpointValue& value) const
    {
        return value.labels.empty() ? endpoint_.name : endpoint_.name + ' ' + value.labels;
    }

    Exposition select(std::string_view text, std::span<const std::string> wanted, std::size_t most,
                      const std::string& part, Gauges& gauges) const
    {
        Exposition page = parseExposition(text, wanted, most);
        if (page.isCut) {
            gauges.lacks(endpoint_.name + part,
                         "only the first " + std::to_string(most) + " series are kept. Name fewer metrics.");
        } else if (page.malformed > 0) {
            gauges.lacks(endpoint_.name + part, "some lines are not in Prometheus's text format. Check the URL.");
        }
        for (const std::string& name : wanted) {
            const auto isOf = [&](const MetricSample& sample) {
                return sample.name.starts_with(std::string_view(name).substr(0, name.find('*')));
            };
            if (!page.isCut && std::ranges::none_of(page.samples, isOf)) {
                gauges.lacks(endpoint_.name + part, "its page has no " + name + ". Check the name, and the URL.");
            }
        }
        return page;
    }

    void takeIn(const PageWatch::Page& page, Gauges& gauges)
    {
        if (!endpoint_.metrics.empty()) {
            values_ = rates_.next(select(page.text, endpoint_.metrics, mostSeries, ".metrics", gauges).samples,
                                  toSeconds(page.at));
        }
        if (!endpoint_.queue.empty()) {
            queues_ = queueRates_.next(select(page.text, {&endpoint_.queue, 1}, mostQueues, ".queue", gauges).samples,
                                       toSeconds(page.at));
            // Of a histogram or a summary of depths, only the mean is a depth.
            const auto isMean = [](const EndpointValue& each) { return each.name.ends_with(":mean"); };
            if (std::ranges::any_of(queues_, isMean)) {
                std::erase_if(queues_, std::not_fn(isMean));
            }
        }
    }

    Endpoint endpoint_;
    PageWatch watch_;
    bool isAsked_ = false;
    EndpointRates rates_;
    EndpointRates queueRates_;
    std::vector<EndpointValue> values_;
    std::vector<EndpointValue> queues_;
};

class EndpointsProbe : public Probe {
public:
    explicit EndpointsProbe(const Probing& probing) : every_(probing.every), readers_(probing.endpoints.size())
    {
        for (std::size_t place = 0; place < readers_.size(); ++place) {
            readers_[place] = std::make_unique<EndpointReader>(probing.endpoints[place]);
        }
    }

    void read(Gauges& gauges) override
    {
        const Duration until = deadlineForPages(every_);
        std::ranges::for_each(readers_, &EndpointReader::ask);
        for (const auto& reader : readers_) {
            reader->read(until, gauges);
        }
    }

private:
    Duration every_;
    std::vector<std::unique_ptr<EndpointReader>> readers_;
};

} // namespace

std::unique_ptr<Probe> openEndpointsProbe(const ProbeScene& scene)
{
    if (scene.probing.endpoints.empty()) {
        throw Error("no [[endpoint]] is named for this node. A plan can name some.");
    }
    return std::make_unique<EndpointsProbe>(scene.probing);
}

} // namespace fg
