#include "agents/telemetry/probes/rdma_ports.h"

#include "agents/probes/system_file.h"
#include "agents/telemetry/counter_text.h"
#include "core/measure/text.h"

namespace fg {

std::string RdmaPort::state() const
{
    // "4: ACTIVE"
    const std::string text = readSystemValue(folder + "state");
    return lowerCase(trim(std::string_view(text).substr(text.find(':') + 1)));
}

bool RdmaPort::isSoftware() const
{
    return !readSystemValue(card + "parent").empty();
}

double RdmaPort::speed() const
{
    constexpr double bytesPerGigabit = 125e6;
    // "2.5 Gb/sec (1X SDR)", "400 Gb/sec (4X NDR)"
    const std::string text = readSystemValue(folder + "rate");
    std::string_view rest = text;
    std::string_view number = takeWord(rest);
    const bool hasHalf = number.ends_with(".5");
    number.remove_suffix(hasHalf ? 2 : 0);
    const std::optional<std::uint64_t> whole = counterIn(number);
    if (!whole || takeWord(rest) != "Gb/sec") {
        return 0;
    }
    // Up to QDR the rate is that of the wire, which takes ten bits for a byte. Ethernet only borrows the names.
    const bool isTenBit = (rest.ends_with("SDR)") || rest.ends_with("DDR)") || rest.ends_with("QDR)")) &&
                          readSystemValue(folder + "link_layer") == "InfiniBand";
    return (static_cast<double>(*whole) + (hasHalf ? 0.5 : 0)) * bytesPerGigabit * (isTenBit ? 0.8 : 1);
}

std::vector<RdmaPort> listRdmaPorts(const std::string& root)
{
    const std::string cards = root + "/sys/class/infiniband/";
    std::vector<RdmaPort> ports;
    for (const std::string& name : listSystemFolder(cards)) {
        const std::string card = cards + name + '/';
        for (const std::string& number : listSystemFolder(card + "ports")) {
            RdmaPort& port = ports.emplace_back(RdmaPort{name, card, card});
            port.name.append("/").append(number);
            port.folder.append("ports/").append(number).append("/");
        }
    }
    return ports;
}

} // namespace fg
