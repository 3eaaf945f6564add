#include "core/settings/kinds.h"

namespace fg {

std::vector<Setting> withCommonSettings(std::vector<Setting> own)
{
    using enum SettingType;
    own.insert(
        own.end(),
        {
            {"dataset_size", Size, "1GiB", "4KiB", "1PiB",
             "Data per node, so that each node's load is the same at every scale."},
            {.name = "cache",
             .type = Choice,
             .byDefault = "direct",
             .help = "The nodes' page cache: bypassed with O_DIRECT, emptied first, or filled first.",
             .choices = {"direct", "cold", "warm"}},
            {.name = "engine",
             .type = Choice,
             .byDefault = "auto",
             .help = "How requests reach the kernel. `auto` takes io_uring, or else `sync`, a thread pool. `null` "
                     "touches no storage.",
             .choices = {"auto", "io_uring", "aio", "sync", "null"},
             .silentAtDefault = true},
            {"warmup", Time, "5s", "0s", "24h", "Load before the measurement; it is stored but not counted."},
            {"duration", Time, "30s", "100ms", "168h", "The measured time."},
        });
    return own;
}

} // namespace fg
