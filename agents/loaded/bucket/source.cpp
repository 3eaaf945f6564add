#include "agents/loaded/bucket/source.h"

#include "agents/probes/node.h"
#include "core/measure/hash.h"
#include "core/measure/random.h"
#include "core/measure/text.h"
#include "core/settings/training.h"

#include <fmt/core.h>

namespace fg {

BucketSource::BucketSource(BucketLink& link, const std::string& source, Effort& effort)
    : prefix_(link.root() + source), path_(link.pathOf(prefix_))
{
    effort.begin("Listing the dataset");
    list(link, effort);
    // Not every server lists in order.
    std::ranges::sort(entries_, {}, [this](const Entry& entry) { return nameOf(entry); });
    for (const Entry& entry : entries_) {
        size_ += Bytes{entry.size};
        digest_ = deriveSeed(digest_ ^ hash64(nameOf(entry)), entry.size);
    }
}

void BucketSource::requireFit(const WorkloadSettings& training) const
{
    if (const std::uint64_t needed = filesOfOneStep(training); files() < needed) {
        throw Error(fmt::format("cannot train on {}: it holds {} with data, and one batch for {} takes {}. Correct "
                                "source, or lower batch_size or the number of GPUs.",
                                path_, plural(files(), "object"), plural(training.count("gpus"), "GPU"), needed));
    }
}

void BucketSource::list(BucketLink& link, Effort& effort)
{
    const std::uint64_t room = nodeMemory().count / 8;
    link.errands(effort.token())->list(prefix_, [&](const S3ObjectPage& page) {
        for (const auto& [key, size] : page.objects) {
            if (size > 0) {
                entries_.push_back({names_.size(), key.size() - prefix_.size(), size});
                names_.append(key, prefix_.size());
            }
        }
        if (names_.size() + (entries_.size() * sizeof(Entry)) > room) {
            throw Error(fmt::format("cannot train on {}: the names of its first {} take an eighth of this node's "
                                    "memory. Set source to a part of it.",
                                    path_, plural(files(), "object")));
        }
        effort.advance({});
        return true;
    });
}

Dataset BucketSource::dataset() const
{
    return {.shape = {files(), Bytes{ceilDivide(size_.count, files())}}, .checkable = false};
}

} // namespace fg
