#include "agents/session/room.h"

#include "agents/probes/node.h"
#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg {

void requireSpace(const FileSystem& system, const std::string& path, Amount datasets, const SizeKeys& keys)
{
    const auto [bytes, files] = datasets;
    if (system.free && bytes > *system.free) {
        throw Error(fmt::format("cannot write the dataset in {}: it needs {} and {} is free. Lower {}, or run "
                                "`feedgauge clean`.",
                                path, format(bytes), format(*system.free), keys.text()));
    }
    if (system.freeFiles && files > *system.freeFiles) {
        throw Error(fmt::format(
            "cannot write the dataset in {}: it needs {} files and there is room for {}. Lower "
            "{}{}.",
            path, files, *system.freeFiles, keys.text(),
            keys.text() == "dataset_size" ? ", or use fewer files: lower files, or raise samples_per_file" : ""));
    }
}

void requireScratchSpace(const Folder& folder, Amount scratch, Amount datasets)
{
    const FileSystem system = fileSystemUnder(folder.fd());
    const char* with = datasets.files > 0 ? " with the datasets" : "";
    scratch += datasets;
    if (system.free && scratch.bytes > *system.free) {
        throw Error(fmt::format("cannot fit a run's files in {}: they need {}{} and {} is free. Lower the workload's "
                                "sizes, or run `feedgauge clean`.",
                                folder.path(), format(scratch.bytes), with, format(*system.free)));
    }
    if (system.freeFiles && scratch.files > *system.freeFiles) {
        throw Error(fmt::format("cannot fit a run's files in {}: they number {}{} and there is room for {}. Use fewer "
                                "files, or run `feedgauge clean`.",
                                folder.path(), scratch.files, with, *system.freeFiles));
    }
}

Error directError(const std::string& path)
{
    return Error{fmt::format("cannot bypass the cache in {}: the file system refuses O_DIRECT. Set cache = \"cold\" in "
                             "the workload.",
                             path)};
}

void requireAlignment(const Needs& needs, Bytes least, const std::string& path)
{
    if (needs.alignment < least) {
        throw Error(fmt::format("cannot bypass the cache in {0}: O_DIRECT there takes only multiples of {1}. Use a "
                                "block_size that is a multiple of {1}, or set cache = \"cold\".",
                                path, spell(least)));
    }
}

void requireMemory(const Workloads& workloads)
{
    Bytes buffers;
    for (const std::unique_ptr<Workload>& workload : workloads) {
        const Needs needs = workload->needs();
        buffers += Bytes{needs.bufferCount() * needs.bufferSize.count};
    }
    if (buffers.count > nodeMemory().count / 2) {
        throw Error(fmt::format("cannot run the workload: its I/O buffers take {}, over half of this node's {} of "
                                "memory. Lower the depth, the workers or the size of each request.",
                                format(buffers), format(nodeMemory())));
    }
}

} // namespace fg
