#include "core/exchange/fio/job_options.h"

#include "core/exchange/fio/job_values.h"
#include "core/measure/text.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"readwrite", "rw"},
    {"blocksize", "bs"},
    {"blocksize_range", "bsrange"},
    {"blockalign", "ba"},
    {"timeout", "runtime"},
    {"nr_files", "nrfiles"},
    {"wait_for_previous", "stonewall"},
    {"io_limit", "io_size"},
    {"fileoffset", "offset"},
    {"iodepth_batch_submit", "iodepth_batch"},
    {"iodepth_batch_complete", "iodepth_batch_complete_min"},
    {"allrandrepeat", "randrepeat"},
});

struct OptionClass {
    /// Each between spaces.
    std::string_view names;
    std::string_view reason;
    bool shapesLoad = false;
    bool hidesValue = false;
};

constexpr std::array classes{
    OptionClass{" filename directory filename_format opendir unique_filename filetype ",
                "a workload uses files of its own, under each candidate's path", false, true},
    OptionClass{" exec_prerun exec_postrun program arguments ", "nothing in a job file is run", true, true},
    OptionClass{" read_iolog ", "a workload of the kind \"trace\" replays such a log", true, true},
    OptionClass{" include ", "that file is not read, so paste its lines in", true, true},
    OptionClass{" http_pass http_user http_s3_key http_s3_keyid http_s3_security_token http_s3_sse_customer_key "
                "http_swift_auth_token http_host hostname nfs_url ",
                "a workload reaches storage only through a candidate's path", true, true},
    OptionClass{" name description ", "it only describes the job"},
    OptionClass{" group_reporting new_group stats percentile_list lat_percentiles clat_percentiles slat_percentiles "
                "significant_figures unified_rw_reporting unit_base disk_util gtod_reduce gtod_cpu clocksource "
                "disable_lat disable_clat disable_slat disable_bw disable_bw_measurement write_bw_log write_lat_log "
                "write_iops_log write_hist_log write_iolog per_job_logs log_avg_msec log_hist_msec log_hist_coarseness "
                "log_max_value log_window_value log_offset log_prio log_entries log_compression log_store_compressed "
                "log_unix_epoch log_alternate_epoch bwavgtime iopsavgtime error_dump job_start_clock_id "
                "output output-format minimal eta eta-newline status-interval ",
                "it only sets what fio reports"},
    OptionClass{" create_serialize create_fsync fallocate overwrite allow_file_create allow_mounted_write unlink ",
                "a dataset is written in full beforehand, and kept"},
    OptionClass{" randrepeat randseed ", "each node and repeat has a seed of its own"},
    OptionClass{" thread exitall exitall_on_error exit_what startdelay continue_on_error uid gid ",
                "it only sets how fio starts and ends its jobs"},
    OptionClass{" verify do_verify verify_fatal verify_dump verify_interval verify_pattern verify_backlog ",
                "every read is checked, but writes are not read back", true},
};

const OptionClass* classOf(std::string_view name)
{
    const std::string word = " " + std::string(name) + " ";
    const auto* found = std::ranges::find_if(
        classes, [&](const OptionClass& each) { return each.names.find(word) != std::string_view::npos; });
    return found == classes.end() ? nullptr : found;
}

/// Most options are off at 0, which is their default. These are on unless they are turned off.
bool asksNothing(std::string_view name, std::string_view value)
{
    constexpr auto onByDefault = std::to_array<std::string_view>(
        {"fadvise_hint", "scramble_buffers", "iodepth_batch", "iodepth_batch_complete_min", "percentage_random"});
    if (name == "loops" || std::ranges::count(onByDefault, name) > 0) {
        return value == (name == "percentage_random" ? "100" : "1");
    }
    return value == "0" || value == "none";
}

} // namespace

std::string fioOptionName(std::string_view given)
{
    const std::string name = lowerCase(trim(given));
    const auto* alias = std::ranges::find(aliases, name, [](const auto& each) { return each.first; });
    return alias == aliases.end() ? name : std::string(alias->second);
}

bool leavesLoadAlone(std::string_view name)
{
    const OptionClass* known = classOf(fioOptionName(name));
    return known != nullptr && !known->shapesLoad;
}

std::string spellFioOption(const FioOption& option)
{
    const OptionClass* known = classOf(fioOptionName(option.name));
    const bool bare = option.value.empty() || (known != nullptr && known->hidesValue);
    return printable(bare ? option.name : option.name + "=" + option.value, 120);
}

JobOptions::JobOptions(std::span<const FioOption> options)
{
    for (const FioOption& option : options) {
        const std::string name = fioOptionName(option.name);
        std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; });
        entries_.push_back({.name = name, .given = {option.name, std::string(trim(option.value))}});
    }
}

const JobOptions::Entry* JobOptions::find(std::string_view name) const
{
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    return entry == entries_.end() ? nullptr : &*entry;
}

std::string JobOptions::peek(std::string_view name) const
{
    return has(name) ? find(name)->given.value : std::string();
}

std::string_view JobOptions::later(std::string_view one, std::string_view other) const
{
    return has(other) && (!has(one) || find(other) > find(one)) ? other : one;
}

std::uint64_t JobOptions::kilo() const
{
    return peek("kb_base") == "1000" ? 1000 : 1024;
}

std::optional<std::string> JobOptions::text(std::string_view name)
{
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    if (entry == entries_.end()) {
        return std::nullopt;
    }
    entry->carried = true;
    return entry->given.value;
}

std::optional<std::uint64_t> JobOptions::number(std::string_view name, std::uint64_t byDefault)
{
    const std::optional<std::string> given = text(name);
    const std::optional<std::uint64_t> value = given ? fioNumber(*given, kilo()) : byDefault;
    if (!value) {
        leaveUnread(name);
    }
    return value;
}

std::optional<Duration> JobOptions::time(std::string_view name)
{
    const std::optional<Duration> value = fioTime(text(name).value_or("0"));
    if (!value) {
        leaveUnread(name);
    }
    return value;
}

bool JobOptions::isOn(std::string_view name)
{
    const std::optional<std::string> given = text(name);
    return given && (given->empty() || number(name).value_or(0) != 0);
}

void JobOptions::mark(std::string_view name, std::string reason, bool shapesLoad)
{
    if (const auto entry = std::ranges::find(entries_, name, &Entry::name); entry != entries_.end()) {
        entry->left = LeftOption{spellFioOption(entry->given), std::move(reason), shapesLoad};
    }
}

void JobOptions::leave(std::string_view name, std::string reason)
{
    mark(name, std::move(reason), true);
}

void JobOptions::leaveUnread(std::string_view name)
{
    leave(name, peek(name).find('$') != std::string::npos ? "its variable has no value" : "its value cannot be read");
}

void JobOptions::passOver(std::string_view name, std::string reason)
{
    mark(name, std::move(reason), false);
}

std::vector<LeftOption> JobOptions::leftOut() const
{
    std::vector<LeftOption> all;
    for (const Entry& entry : entries_) {
        const OptionClass* known = classOf(entry.name);
        const std::string option = spellFioOption(entry.given);
        if (entry.left) {
            all.push_back(*entry.left);
        } else if (entry.carried) {
            continue;
        } else if (asksNothing(entry.name, entry.given.value) && (known == nullptr || known->shapesLoad)) {
            all.push_back({option, "at this value it does nothing", false});
        } else if (known != nullptr) {
            all.push_back({option, std::string(known->reason), known->shapesLoad});
        } else {
            all.push_back({option, "no setting stands for it"});
        }
    }
    return all;
}

} // namespace fg
