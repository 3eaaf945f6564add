#include "agents/probes/signatures.h"

#include <array>

namespace fg {
namespace {

struct Signature {
    std::size_t offset;
    std::string_view magic;
    std::string_view what;
};

// libblkid knows many more, but would double the agent, and this only adds a warning.
constexpr std::array signatures{
    Signature{0, "XFSB", "an XFS file system"},
    Signature{0, "LUKS\xba\xbe", "an encrypted volume"},
    Signature{512, "LABELONE", "an LVM volume"},
    Signature{4096, "\xfc\x4e\x2b\xa9", "part of a RAID"},
    Signature{65600, "_BHRfS_M", "a Btrfs file system"},
    Signature{1080, "\x53\xef", "an ext4 file system"},
    Signature{510, "\x55\xaa", "a partition table or boot sector"},
};

} // namespace

std::string_view signatureIn(std::string_view start)
{
    for (const auto& [offset, magic, what] : signatures) {
        if (offset < start.size() && start.substr(offset).starts_with(magic)) {
            return what;
        }
    }
    return {};
}

} // namespace fg
