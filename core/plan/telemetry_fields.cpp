#include "core/plan/telemetry_fields.h"

#include "core/plan/field_parts.h"
#include "core/plan/telemetry_settings.h"
#include "core/settings/probe_names.h"

#include <algorithm>

namespace fg {

std::vector<Field> telemetryFields()
{
    std::vector<Field> fields;
    std::ranges::transform(telemetrySettings(), std::back_inserter(fields), settingField);
    fields.insert(
        fields.end(),
        {asList(textField("without", "none", "Probes to leave out.", {probeNames.begin(), probeNames.end()})),
         labelled("DCGM", textField("dcgm", "not read", "The page of dcgm-exporter, as each node sees its own.",
                                    {"http://localhost:9400/metrics"})),
         labelled("Serve /metrics",
                  textField("serve", "not served",
                            "A port on this machine, for Prometheus. Other machines need an address too.",
                            {"9464", "0.0.0.0:9464"}))});
    return fields;
}

std::vector<Field> endpointFields(const std::vector<std::string>& candidates)
{
    return {textField("name", "like array", "What its signals are called."),
            labelled("URL", textField("url", "like http://array1:9100/metrics",
                                      "A page of Prometheus metrics, as the node sees it. No password.")),
            asList(textField("metrics", "like array_busy, array_read_*", "Those to keep. A name may end in a star.")),
            textField("queue", "none", "The metric that gives a controller's queue depth, for the diagnosis."),
            settingField(queueLimitSetting()),
            textField("candidate", "all", "It is read only in this candidate's runs.", candidates),
            asMinor(labelled("Read by", textField("host", "the run's first node", "A node that can reach the page.")))};
}

} // namespace fg
