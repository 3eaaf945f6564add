#include "core/exchange/fio/json_job.h"

#include "core/exchange/fio/bins.h"
#include "core/exchange/fio/text_fields.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

class FigureReader {
public:
    explicit FigureReader(const SourceFile& file) : file_(file) {}

    /// None if it is absent or NaN.
    [[nodiscard]] std::optional<double> figure(const JsonValue& value, double scale = 1) const
    {
        if (std::holds_alternative<std::monostate>(value.content)) {
            return std::nullopt;
        }
        const std::optional<double> number = value.number();
        if (!number || *number < 0 || *number * scale >= 0x1p62) {
            refuse(value);
        }
        return *number * scale;
    }

    [[nodiscard]] std::optional<std::uint64_t> whole(const JsonValue& value, double scale = 1) const
    {
        const std::optional<double> number = figure(value, scale);
        return number ? std::optional<std::uint64_t>(std::llround(*number)) : std::nullopt;
    }

    /// `name` is "clat" or "lat".
    [[nodiscard]] FioLatency latency(const JsonValue& direction, const std::string& name) const
    {
        const JsonValue& recent = direction[name + "_ns"];
        const JsonValue& value = recent ? recent : direction[name];
        const double unit = recent ? 1 : 1000;
        // fio prints zeroes for what it did not time, and at times 2^64 less a little for what it timed wrongly.
        const double max = value["max"].number().value_or(0) * unit;
        if (max <= 0 || max >= 0x1p62) {
            return {};
        }
        FioLatency read{figure(value["mean"], unit), max, {}, {}};
        for (const JsonValue& entry : value["percentile"].items()) {
            const double percent = valueAfter(entry.key, "").value_or(0);
            if (const std::optional<double> at = figure(entry, unit); at && percent > 0 && percent <= 100) {
                read.percentiles[percent] = *at;
            }
        }
        if (std::ranges::all_of(read.percentiles, [](const auto& entry) { return entry.second == 0; })) {
            read.percentiles.clear();
        }
        read.bins = histogramOf(bins(value["bins"], static_cast<std::uint64_t>(unit)), read.mean, max);
        return read;
    }

    [[nodiscard]] FioDirection direction(const JsonValue& value) const
    {
        // Until it had "io_kbytes", fio gave KiB as "io_bytes".
        const bool hasBytes = static_cast<bool>(value["io_kbytes"]) || static_cast<bool>(value["bw_bytes"]);
        FioDirection read{
            whole(value["total_ios"]), whole(value["io_bytes"], hasBytes ? 1 : 1024),
            figure(value["iops"]),     value["bw_bytes"] ? figure(value["bw_bytes"]) : figure(value["bw"], 1024),
            figure(value["runtime"]),  latency(value, "clat"),
            latency(value, "lat")};
        read.seconds = read.seconds > 0.0 ? std::optional(*read.seconds / 1000) : std::nullopt;
        return read;
    }

private:
    [[nodiscard]] std::vector<FioBin> bins(const JsonValue& value, std::uint64_t unit) const
    {
        const bool areNumbered = static_cast<bool>(value["FIO_IO_U_PLAT_BITS"]);
        std::vector<FioBin> read;
        std::uint64_t samples = 0;
        for (const JsonValue& entry : value.items()) {
            if (entry.key.starts_with("FIO_")) {
                continue;
            }
            const std::uint64_t key = wholeNumberAt(entry.key).value_or(UINT64_MAX);
            const std::uint64_t count = whole(entry).value_or(0);
            samples += count;
            if (key >= (areNumbered ? fioBinCount : std::uint64_t{1} << 40U) || samples > mostFioSamples) {
                refuse(entry);
            }
            read.push_back({(areNumbered ? middleOfFioBins(key) : key) * unit, count});
        }
        return read;
    }

    [[noreturn]] void refuse(const JsonValue& value) const
    {
        file_.refuse(value.line,
                     fmt::format("{} has a value that fio cannot have written. Get the file as fio wrote it.",
                                 quote(value.key)));
    }

    const SourceFile& file_;
};

void addOptions(std::vector<FioOption>& options, const JsonValue& given)
{
    for (const JsonValue& entry : given.items()) {
        const auto* number = std::get_if<double>(&entry.content);
        options.push_back({entry.key, number != nullptr ? fmt::format("{}", *number) : std::string(entry.text())});
    }
}

/// Recent versions list each client's apart, with its address among them.
void addGlobalOptions(std::vector<FioOption>& options, const JsonValue& globals, const JsonValue& entry)
{
    const std::span<const JsonValue> items = globals.items();
    if (items.empty() || !items.front().key.empty()) {
        addOptions(options, globals);
        return;
    }
    const auto own = std::ranges::find_if(items, [&](const JsonValue& client) {
        return client["hostname"].text() == entry["hostname"].text() &&
               client["port"].number() == entry["port"].number();
    });
    addOptions(options, own == items.end() ? items.front() : *own);
    std::erase_if(options, [](const FioOption& option) { return option.name == "hostname" || option.name == "port"; });
}

std::string errorOf(const JsonValue& entry)
{
    double code = entry["error"].number().value_or(0);
    code = code != 0 ? code : entry["first_error"].number().value_or(0);
    if (code == 0) {
        return entry["total_err"].number() > 0.0 ? "errors" : "";
    }
    // Numbers above these differ between systems.
    const bool isCommon = code > 0 && code <= 34;
    return fmt::format("error {}{}", code, isCommon ? " (" + systemMessage(static_cast<int>(code)) + ")" : "");
}

} // namespace

FioJob fioJobOf(const SourceFile& file, const JsonValue& entry, const JsonValue& globals)
{
    const FigureReader reader(file);
    FioJob job;
    job.name = plainName(entry["jobname"].text());
    job.host = plainName(entry["hostname"].text());
    job.group = entry["groupid"].count().value_or(0);
    for (const char* name : {"read", "write", "trim", "mixed"}) {
        FioDirection direction = reader.direction(entry[name]);
        if (direction.bytes > 0U || direction.iops > 0.0 || direction.bytesPerSecond > 0.0) {
            job.directions[name] = std::move(direction);
        }
    }
    if (FioLatency latency = reader.latency(entry["sync"], "lat"); latency.max) {
        FioDirection& sync = job.directions["fsync"];
        sync.total = std::move(latency);
        // Many versions leave "total_ios" at 0.
        const auto count =
            std::max(reader.whole(entry["sync"]["total_ios"]), reader.whole(entry["sync"]["lat_ns"]["N"]));
        sync.count = count > 0U ? count : std::nullopt;
    }

    addGlobalOptions(job.options, globals, entry);
    addOptions(job.options, entry["job options"]);
    job.hasAllOptions = !job.options.empty() && job.name != allClientsName;
    if (job.hasAllOptions) {
        job.depth = valueAfter(job.option("iodepth").value_or("1"), "", 1024);
    }
    job.threadSeconds = reader.figure(entry["job_runtime"], 0.001);
    job.error = errorOf(entry);
    job.errorCount = entry["total_err"].count();
    // On another clock than the calendar's, it is a small number.
    if (const double start = entry["job_start"].number().value_or(0) / 1000; start > 1e9 && start < 1e10) {
        job.started = start;
    }
    return job;
}

} // namespace fg
