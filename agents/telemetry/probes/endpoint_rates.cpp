#include "agents/telemetry/probes/endpoint_rates.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr std::size_t longestLabels = 80;
constexpr std::size_t hashDigits = 8;

std::string labelsOf(const MetricSample& sample)
{
    std::string whole;
    for (const auto& [key, value] : sample.labels) {
        whole.append(whole.empty() ? "" : ",").append(key).append("=").append(value);
    }
    std::string shown = replaceAll(printable(whole, longestLabels), "\n", " ");
    if (shown == whole && shown.size() <= longestLabels) {
        return shown;
    }
    shown.resize(std::min(shown.size(), longestLabels - hashDigits - 1));
    while (!isUtf8(shown)) {
        shown.pop_back();
    }
    return shown + '~' + hashText(whole).substr(0, hashDigits);
}

} // namespace

const EndpointRates::Series* EndpointRates::find(std::span<const Series> among, std::string_view name,
                                                 std::string_view labels)
{
    const auto found =
        std::ranges::find_if(among, [&](const Series& each) { return each.labels == labels && each.name == name; });
    return found == among.end() ? nullptr : &*found;
}

std::vector<EndpointValue> EndpointRates::next(std::span<const MetricSample> samples, double seconds)
{
    std::vector<Series> now(samples.size());
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const MetricSample& sample = samples[place];
        Series& own = now[place] = {sample.name, labelsOf(sample), sample.value, sample.at.value_or(seconds), NAN};
        const Series* before = find(last_, own.name, own.labels);
        if (before != nullptr && own.at >= before->at && own.value >= before->value) {
            // A page that gives the same time again has not looked since, so its rate stands.
            own.rate = own.at == before->at ? before->rate : (own.value - before->value) / (own.at - before->at);
        }
    }
    std::vector<EndpointValue> values(samples.size());
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const Series& own = now[place];
        const MetricSample::Kind kind = samples[place].kind;
        const std::string family = own.name.substr(0, own.name.rfind('_'));
        const Series* count = kind == MetricSample::Kind::Sum ? find(now, family + "_count", own.labels) : nullptr;
        if (kind == MetricSample::Kind::Level) {
            values[place] = {own.name, own.labels, own.value};
        } else if (count != nullptr) {
            values[place] = {family + ":mean", own.labels, count->rate > 0 ? own.rate / count->rate : NAN};
        } else {
            values[place] = {own.name + ":rate", own.labels, own.rate};
        }
    }
    last_ = std::move(now);
    return values;
}

} // namespace fg
