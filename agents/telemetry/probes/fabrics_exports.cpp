#include "agents/telemetry/probes/fabrics_exports.h"

#include "agents/probes/path_survey.h"
#include "agents/probes/system_file.h"
#include "core/measure/text.h"
#include "core/record/drive_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t mostExports = 64;
constexpr std::size_t mostNamespaces = 16;

std::string addressOf(const std::string& port)
{
    std::string address = readSystemValue(port + "/addr_traddr");
    if (const std::string service = readSystemValue(port + "/addr_trsvcid"); !service.empty()) {
        const bool bracketed = address.find(':') != std::string::npos;
        address = fmt::format("{}{}{}:{}", bracketed ? "[" : "", address, bracketed ? "]" : "", service);
    }
    return std::string(trim(fmt::format("{} {}", readSystemValue(port + "/addr_trtype"), address)));
}

void addNamespaces(FactList& list, const std::string& subsystem)
{
    const std::vector<std::string> spaces = resolveLinksIn(subsystem + "/namespaces");
    for (const std::string& space : std::span(spaces).first(std::min(spaces.size(), mostNamespaces))) {
        list.add("namespace",
                 fmt::format("{} on {}{}{}", lastNameOf(space), readSystemValue(space + "/device_path"),
                             readSystemValue(space + "/buffered_io") == "1" ? " through the page cache" : "",
                             readSystemValue(space + "/enable") == "1" ? "" : " (disabled)"));
    }
    if (spaces.size() > mostNamespaces) {
        list.add("more namespaces", std::to_string(spaces.size() - mostNamespaces));
    }
    if (readSystemValue(subsystem + "/passthru/enable") == "1") {
        list.read("passes through to", subsystem, "passthru/device_path");
    }
}

} // namespace

Facts exportFacts(const std::string& root)
{
    const std::string target = root + "/sys/kernel/config/nvmet";
    const std::vector<std::string> ports = resolveLinksIn(target + "/ports");
    Facts facts;
    for (const std::string& subsystem : resolveLinksIn(target + "/subsystems")) {
        const std::string name = lastNameOf(subsystem);
        FactList list;
        for (const std::string& port : ports) {
            if (std::ranges::count(listSystemFolder(port + "/subsystems"), name) > 0) {
                list.add("port", addressOf(port));
            }
        }
        list.add("port", list.text.empty() ? "none" : "");
        addNamespaces(list, subsystem);
        // Only their number: the hosts' own folders hold secrets.
        list.add("hosts", readSystemValue(subsystem + "/attr_allow_any_host") == "1"
                              ? "any"
                              : std::to_string(listSystemFolder(subsystem + "/allowed_hosts").size()));
        if (facts.size() < mostExports) {
            facts[fact::exportPrefix + printable(name)] = list.text;
        }
    }
    return facts;
}

} // namespace fg
