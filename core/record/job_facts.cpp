#include "core/record/job_facts.h"

namespace fg {
namespace {

/// With the mark that splitMixes() adds to a later stream's.
std::string fingerprintIn(const Run& run, std::string_view name)
{
    const std::string stored = run.nodes.empty() ? "" : run.nodes.front().fact(name);
    if (stored.empty()) {
        return run.fingerprint;
    }
    return stored + run.fingerprint.substr(std::min(run.fingerprint.find('/'), run.fingerprint.size()));
}

bool growsFrom(const Run& larger, const Run& single)
{
    return single.nodes.size() == 1 && single.fingerprint == fingerprintIn(larger, fact::jobFingerprintAlone);
}

} // namespace

bool isOneJob(const Run& run)
{
    return run.nodes.size() > 1 && run.lead().setting("meet") == "job";
}

bool isUncoupled(const Run& run)
{
    return run.nodes.size() > 1 && run.lead().kind == "training" && !isOneJob(run);
}

bool sameWorkAtAnyScale(const Run& one, const Run& other)
{
    return one.fingerprint == other.fingerprint || growsFrom(one, other) || growsFrom(other, one);
}

std::string plannedFingerprint(const Run& run)
{
    return fingerprintIn(run, fact::jobFingerprintPlanned);
}

SettingTexts settingsAsRun(const Stream& stream)
{
    SettingTexts texts = stream.settings;
    if (stream.kind == "training") {
        texts.try_emplace("meet", "node");
    }
    return texts;
}

} // namespace fg
