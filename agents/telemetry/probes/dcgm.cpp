#include "agents/probes/program_path.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/dcgm_text.h"
#include "agents/telemetry/probes/page_watch.h"
#include "core/measure/error.h"
#include "core/record/signals/gpus.h"

#include <algorithm>

namespace fg {
namespace {

class DcgmProbe : public Probe {
public:
    explicit DcgmProbe(const Probing& probing)
        : every_(probing.every),
          yields_(std::ranges::count(probing.without, "gpus") == 0 && !programOnPath("nvidia-smi").empty()),
          watch_(probing.dcgm)
    {
    }

    void read(Gauges& gauges) override
    {
        if (watch_.ask()) {
            values_.clear();
            takeIn(watch_.take(deadlineForPages(every_)), gauges);
        }
        for (const auto& [signal, value] : values_) {
            if (!yields_ || signal.name == sig::gpuActivePercent) {
                gauges.level(signal.name, signal.subject, value);
            }
        }
    }

private:
    void takeIn(const std::optional<PageWatch::Page>& page, Gauges& gauges)
    {
        if (!page) {
            gauges.lacks("late", "dcgm-exporter's page was late for some beats, which are gaps.");
            return;
        }
        values_ = parseDcgmPage(page->text);
        if (values_.empty()) {
            throw Error("cannot read dcgm-exporter: " +
                        (page->problem.empty() ? "the page has no figures of GPUs. Check the URL." : page->problem));
        }
        if (std::ranges::none_of(values_, [](const auto& each) { return each.first.name == sig::gpuActivePercent; })) {
            gauges.lacks("activity", "dcgm-exporter gives no DCGM_FI_PROF_SM_ACTIVE. Add it to its file of counters.");
        }
    }

    Duration every_;
    /// What both have is left to nvidia-smi, as dcgm-exporter looks only every 30 s unless it is told otherwise.
    bool yields_;
    PageWatch watch_;
    std::vector<std::pair<Signal, double>> values_;
};

} // namespace

std::unique_ptr<Probe> openDcgmProbe(const ProbeScene& scene)
{
    if (scene.probing.dcgm.empty()) {
        throw Error("no dcgm-exporter is named. A plan can name one as dcgm under [telemetry].");
    }
    return std::make_unique<DcgmProbe>(scene.probing);
}

} // namespace fg
