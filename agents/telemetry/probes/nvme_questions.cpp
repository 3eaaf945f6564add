#include "agents/telemetry/probes/nvme_questions.h"

#include "agents/probes/storage_stack.h"
#include "agents/probes/system_file.h"
#include "agents/telemetry/privileged.h"
#include "core/measure/descriptor.h"
#include "core/measure/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <libnvme.h>

#include <cerrno>

namespace fg {
namespace {

constexpr auto ocpLog = static_cast<nvme_cmd_get_log_lid>(0xC0);

/// A controller's device. Its answers are empty where it gave none.
class Controller {
public:
    explicit Controller(const std::string& device) : file_(open(device.c_str(), O_RDONLY | O_CLOEXEC)), code_(errno) {}

    std::string identity(nvme_identify_cns what, std::uint32_t space)
    {
        std::string page(NVME_IDENTIFY_DATA_SIZE, '\0');
        return worked(nvme_identify_cns_nsid(file_.get(), what, space, page.data())) ? page : "";
    }

    /// It leaves the drive's events standing, for whoever watches its health.
    std::string log(nvme_cmd_get_log_lid which, std::uint16_t group = 0)
    {
        std::string page(nvmeLogBytes, '\0');
        nvme_get_log_args args{};
        args.log = page.data();
        args.args_size = sizeof args;
        args.fd = file_.get();
        args.lid = which;
        args.len = nvmeLogBytes;
        args.nsid = group == 0 ? NVME_NSID_ALL : NVME_NSID_NONE;
        args.lsi = group;
        args.rae = true;
        return file_ && worked(nvme_get_log(&args)) ? page : "";
    }

    /// Of the last failure: an errno, or 0 when the drive itself refused.
    [[nodiscard]] int code() const { return code_; }

private:
    bool worked(int status)
    {
        code_ = status < 0 ? errno : 0;
        return status == 0;
    }

    Descriptor file_;
    int code_;
};

void identify(Controller& controller, const std::string& folder, DriveMemory& memory)
{
    memory.identity = decodeControllerIdentity(controller.identity(NVME_IDENTIFY_CNS_CTRL, NVME_NSID_NONE));
    const std::vector<std::string> spaces = namespacesOf(folder);
    if (memory.identity && memory.identity->hasEnduranceGroups && !spaces.empty()) {
        const auto space = static_cast<std::uint32_t>(readSystemNumber(spaces.front() + "/nsid").value_or(1));
        memory.enduranceGroup = decodeEnduranceGroup(controller.identity(NVME_IDENTIFY_CNS_NS, space));
    }
}

DriveReading askThroughSudo(const std::string& device, DriveMemory& memory)
{
    const std::optional<DriveHealth> health = parseSmartOutput(readAsRoot({"nvme", "smart-log", device, "-o", "json"}));
    if (!health) {
        throw Error(
            fmt::format("cannot read what `nvme smart-log {} -o json` printed. Try it by hand on that node.", device));
    }
    DriveReading reading{monotonicNow(), *health};
    try {
        if (memory.mayHaveOcpLog) {
            const std::string output = readAsRoot({"nvme", "get-log", device, "-i", "192", "-l", "512", "-b"});
            // Any warning stands before the page.
            reading.media = decodeOcpLog(output.substr(std::max(output.size(), nvmeLogBytes) - nvmeLogBytes), *health);
        }
    } catch (const Error&) {
        // The drive has no such log, or sudo allows only the other command.
        reading.media.reset();
    }
    memory.mayHaveOcpLog = reading.media.has_value();
    return reading;
}

Error cannotAsk(const std::string& device, int code)
{
    const char* step = "Try `nvme smart-log` on it by hand.";
    if (code == EACCES || code == EPERM) {
        step = "It takes root: set sudo = true under [telemetry], and allow nvme-cli as docs/drives.md shows.";
    } else if (code == ENOENT) {
        step = "In a container, pass the device in.";
    }
    return Error(fmt::format("cannot read the SMART log of {}: {}. {}", device,
                             code != 0 ? systemMessage(code) : "the drive refused", step));
}

} // namespace

DriveReading askDrive(const ProbeScene& scene, const std::string& folder, DriveMemory& memory)
{
    const std::string device = "/dev/" + lastNameOf(folder);
    // Behind a fabric there is no one drive whose flash the log could describe.
    memory.mayHaveOcpLog = memory.mayHaveOcpLog && readSystemValue(folder + "/transport") == "pcie";
    Controller controller(scene.root + device);
    const std::optional<DriveHealth> health = decodeSmartLog(controller.log(NVME_LOG_LID_SMART));
    const int code = controller.code();
    memory.throughSudo = !health && scene.probing.sudo && (code == EACCES || code == EPERM || code == ENOENT);
    if (memory.throughSudo) {
        return askThroughSudo(device, memory);
    }
    if (!health) {
        throw cannotAsk(device, code);
    }
    DriveReading reading{monotonicNow(), *health};
    if (!memory.identity) {
        identify(controller, folder, memory);
    }
    if (memory.mayHaveOcpLog) {
        reading.media = decodeOcpLog(controller.log(ocpLog), *health);
        memory.mayHaveOcpLog = reading.media.has_value();
    }
    if (!reading.media && memory.enduranceGroup != 0) {
        reading.media = decodeEnduranceLog(controller.log(NVME_LOG_LID_ENDURANCE_GROUP, memory.enduranceGroup));
        memory.enduranceGroup = reading.media ? memory.enduranceGroup : 0;
    }
    return reading;
}

} // namespace fg
