#include "core/exchange/fio/output.h"

#include "core/exchange/fio/text_fields.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <utility>

namespace fg {
namespace {

/// With `unified_rw_reporting`, fio calls all that a job does "mixed".
void settleMixed(FioJob& job)
{
    auto mixed = job.directions.extract("mixed");
    const auto isApart = [](const auto& entry) { return entry.first != "fsync"; };
    if (mixed.empty() || std::ranges::any_of(job.directions, isApart)) {
        return;
    }
    const std::string_view rw = job.option("rw").value_or("");
    if (rw == "read" || rw == "randread") {
        mixed.key() = "read";
    } else if ((rw == "write" || rw == "randwrite") && !job.option("verify")) {
        mixed.key() = "write";
    }
    job.directions.insert(std::move(mixed));
}

/// Early versions of 3 keep one histogram. With `lat_percentiles` it is of the total, wherever they print it.
void settleLatency(FioDirection& direction, bool askedForTotal)
{
    if (askedForTotal && direction.total.percentiles.empty()) {
        direction.total.percentiles = std::exchange(direction.completion.percentiles, {});
    }
    if (!direction.total.percentiles.empty() && direction.completion.percentiles.empty() &&
        direction.total.bins.count() == 0) {
        direction.total.bins = std::exchange(direction.completion.bins, {});
    }
}

} // namespace

std::optional<std::string_view> FioJob::option(std::string_view wanted) const
{
    const auto found = std::ranges::find(options.rbegin(), options.rend(), wanted, &FioOption::name);
    return found == options.rend() ? std::nullopt : std::optional<std::string_view>(found->value);
}

bool FioJob::isOn(std::string_view wanted) const
{
    return option(wanted).value_or("0") != "0";
}

double FioJob::seconds() const
{
    double longest = 0;
    for (const auto& [operation, direction] : directions) {
        longest = std::max(longest, direction.seconds.value_or(0));
    }
    return longest;
}

bool FioOutput::countsMicroseconds() const
{
    return version.starts_with("1.") || (version.starts_with("2.") && !version.starts_with("2.99"));
}

std::string FioOutput::outline() const
{
    std::string text;
    for (const FioJob& job : jobs) {
        text += fmt::format("{} {} {:.3f}\n", job.name, job.group, job.seconds());
    }
    return text;
}

void FioOutput::hear(std::string_view message)
{
    if (const auto signal = textAfter(message, "fio: terminating on signal")) {
        interruption = fmt::format("fio was stopped by signal {}.", wholeNumberAt(*signal).value_or(0));
    } else if (const auto rest = textAfter(message, "fio: pid="); rest && failure.empty()) {
        if (has(*rest, ", got signal=") || has(*rest, ", err=")) {
            failure = fmt::format("fio reported {}.", quote(rest->substr(rest->find(", ") + 2)));
        }
    }
}

void FioOutput::add(FioJob job)
{
    if (job.name == allClientsName) {
        allClients = std::move(job);
    } else {
        jobs.push_back(std::move(job));
    }
}

void FioOutput::settle()
{
    if (jobs.empty() && allClients) {
        jobs.push_back(*std::exchange(allClients, std::nullopt));
        jobs.back().host.clear();
        jobs.back().threads.reset();
        hosts = 0;
    }
    for (FioJob& job : jobs) {
        settleMixed(job);
        for (auto& [operation, direction] : job.directions) {
            settleLatency(direction, job.isOn("lat_percentiles"));
        }
        const auto sync = job.directions.find("fsync");
        if (sync != job.directions.end() && sync->second.count && job.seconds() > 0) {
            sync->second.iops = static_cast<double>(*sync->second.count) / job.seconds();
        }
    }
}

std::string plainName(std::string_view name)
{
    return replaceAll(printable(trim(name), 120), "\n", " ");
}

} // namespace fg
