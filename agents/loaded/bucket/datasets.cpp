#include "agents/loaded/bucket/datasets.h"

#include "agents/data/manifest.h"
#include "agents/loaded/bucket/parts.h"
#include "agents/loaded/bucket/upload.h"
#include "core/measure/hash.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <charconv>

namespace fg {
namespace {

/// Before a run, so many folders of a thousand objects are listed, evenly spread. Whatever that misses fails the run
/// that reads it.
constexpr std::uint64_t mostFoldersListed = 256;

/// What a bucket holds of one dataset.
class DatasetListing {
public:
    DatasetListing(BucketSpace& space, DatasetShape shape, Effort& effort)
        : errands_(space.errands()), effort_(effort), shape_(shape), prefix_(datasetPrefix(space.keyOf(""), shape))
    {
        if (shape.largestFile() > largestObject) {
            throw Error(fmt::format("cannot keep the dataset in a bucket: a file of {} is more than the {} that an "
                                    "object can have. Spread it over more files.",
                                    format(shape.largestFile()), format(largestObject)));
        }
        key_ = keyIn(manifestName);
        isWhole_ = key_ && seemsWhole();
        key_ = key_ ? key_ : keyIn(unfinishedName);
    }

    [[nodiscard]] const std::string& prefix() const { return prefix_; }
    /// That of its sectors. None if it was never begun.
    [[nodiscard]] std::optional<std::uint64_t> key() const { return key_; }
    [[nodiscard]] bool isWhole() const { return isWhole_; }

    /// By file. An object is there either whole or not at all.
    [[nodiscard]] std::vector<bool> filesThere() const
    {
        std::vector<bool> there(shape_.files);
        if (key_) {
            list(prefix_, [&](std::uint64_t file) { there[file] = true; });
        }
        return there;
    }

    [[nodiscard]] Amount allBut(const std::vector<bool>& there) const
    {
        Amount left;
        for (std::uint64_t file = 0; file < shape_.files; ++file) {
            left += there[file] ? Amount{} : Amount{shape_.sizeOf(file), 1};
        }
        return left;
    }

private:
    [[nodiscard]] std::optional<std::uint64_t> keyIn(const char* record) const
    {
        const std::optional<std::string> text = errands_.get(prefix_ + record, 64 * kib);
        const std::optional<Manifest> manifest = text && !text->empty() ? Manifest::parse(*text) : std::nullopt;
        return manifest && manifest->shape == shape_ ? std::optional(manifest->key) : std::nullopt;
    }

    /// Leaves out what has not just the name and the size of one of the files.
    void list(const std::string& prefix, const std::function<void(std::uint64_t file)>& take) const
    {
        errands_.list(prefix, [&](const S3ObjectPage& page) {
            for (const auto& [key, size] : page.objects) {
                std::uint64_t file = UINT64_MAX;
                std::from_chars(key.data() + key.rfind('/') + 1, key.data() + key.size(), file);
                if (file < shape_.files && key == keyOfFile(prefix_, file) && size == shape_.sizeOf(file).count) {
                    take(file);
                }
            }
            effort_.advance({});
            return true;
        });
    }

    [[nodiscard]] bool seemsWhole() const
    {
        const std::uint64_t folders = ceilDivide(shape_.files, filesPerFolder);
        const std::uint64_t samples = std::min(folders, mostFoldersListed);
        for (std::uint64_t sample = 0; sample < samples; ++sample) {
            const std::uint64_t first = sample * folders / samples * filesPerFolder;
            const std::string key = keyOfFile(prefix_, first);
            std::uint64_t found = 0;
            list(key.substr(0, key.rfind('/') + 1), [&](std::uint64_t /*file*/) { ++found; });
            if (found != std::min(filesPerFolder, shape_.files - first)) {
                return false;
            }
        }
        return true;
    }

    S3Errands& errands_;
    Effort& effort_;
    DatasetShape shape_;
    std::string prefix_;
    std::optional<std::uint64_t> key_;
    bool isWhole_ = false;
};

} // namespace

std::string datasetPrefix(const std::string& space, DatasetShape shape)
{
    return space + datasetName(shape) + '/';
}

Amount leftToUpload(BucketSpace& space, DatasetShape shape, Effort& effort)
{
    const DatasetListing listing(space, shape, effort);
    if (!listing.key()) {
        return {shape.size(), shape.files};
    }
    return listing.isWhole() ? Amount{} : listing.allBut(listing.filesThere());
}

Dataset provideDataset(BucketSpace& space, DatasetShape shape, Effort& effort)
{
    const DatasetListing listing(space, shape, effort);
    Dataset dataset{.shape = shape, .key = listing.key().value_or(randomWord())};
    if (listing.isWhole()) {
        return dataset;
    }
    const std::string& prefix = listing.prefix();
    const std::string record = Manifest{shape, dataset.key}.text();
    const std::array records{prefix + manifestName, prefix + unfinishedName};
    const std::vector<bool> there = listing.filesThere();
    if (!listing.key()) {
        // They have another key, and would pass for this dataset's if it were resumed.
        space.remove(datasetPrefix("", shape));
    }
    space.errands().put(records.back(), record);
    space.errands().remove(std::span(records).first(1));
    effort.begin(listing.key() ? "Resuming the dataset" : "Writing the dataset", listing.allBut(there).bytes);
    uploadDataset(space, prefix, dataset, there, effort);
    space.errands().put(records.front(), record);
    space.errands().remove(std::span(records).last(1));
    return dataset;
}

} // namespace fg
