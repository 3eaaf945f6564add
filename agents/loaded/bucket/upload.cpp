#include "agents/loaded/bucket/upload.h"

#include "agents/data/buffers.h"
#include "agents/data/sectors.h"
#include "agents/loaded/bucket/parts.h"
#include "core/measure/hash.h"

namespace fg {
namespace {

/// An object up to this size takes one request.
constexpr Bytes partUnit{8 * mib};
/// One thread's files at a time.
constexpr Bytes bundleSize{256 * mib};

/// One thread's connections and buffers.
class BundleUploader {
public:
    BundleUploader(BucketSpace& space, const std::string& prefix, const Dataset& dataset, std::uint32_t atOnce,
                   std::stop_token stop, Effort& effort)
        : space_(space),
          prefix_(prefix),
          dataset_(dataset),
          effort_(effort),
          atOnce_(atOnce),
          part_(partSizeFor(dataset.shape.largestFile(), partUnit)),
          buffers_(atOnce, part_),
          writer_(dataset.key, randomWord(), dataset.shape.reducibility),
          errands_(space.link().errands(std::move(stop)))
    {
    }

    void upload(std::span<const std::uint64_t> files)
    {
        std::vector<std::uint64_t> small;
        for (const std::uint64_t file : files) {
            if (dataset_.sizeOf(file) <= part_) {
                small.push_back(file);
            } else {
                uploadInParts(file);
            }
        }
        errands_->performAll(
            small.size(),
            [&](std::uint64_t item, std::uint32_t slot) {
                return S3Request{
                    .verb = S3Verb::Put, .key = keyOfFile(prefix_, small[item]), .body = fill(slot, small[item], 0)};
            },
            [&](std::uint64_t /*item*/, const S3Result& result) { effort_.advance(Bytes{result.bytes}); }, atOnce_);
    }

private:
    std::span<const char> fill(std::uint32_t slot, std::uint64_t file, std::uint64_t offset)
    {
        const std::span data(buffers_.at(slot), std::min(part_.count, dataset_.sizeOf(file).count - offset));
        writer_.fill(data, dataset_.labelOf(file).address + offset, version_);
        return data;
    }

    void uploadInParts(std::uint64_t file)
    {
        space_.expectUploads();
        S3Upload upload{.key = keyOfFile(prefix_, file)};
        upload.id = errands_->createUpload(upload.key);
        space_.opened(upload);
        std::vector<std::string> etags(ceilDivide(dataset_.sizeOf(file).count, part_.count));
        errands_->performAll(
            etags.size(),
            [&](std::uint64_t item, std::uint32_t slot) {
                return S3Request{.verb = S3Verb::PutPart,
                                 .key = upload.key,
                                 .body = fill(slot, file, item * part_.count),
                                 .uploadId = upload.id,
                                 .part = static_cast<std::uint32_t>(item + 1)};
            },
            [&](std::uint64_t item, const S3Result& result) {
                etags[item] = result.text;
                effort_.advance(Bytes{result.bytes});
            },
            atOnce_);
        errands_->completeUpload(upload, etags);
        space_.completed(upload.key);
    }

    BucketSpace& space_;
    const std::string& prefix_;
    const Dataset& dataset_;
    Effort& effort_;
    std::uint32_t atOnce_;
    Bytes part_;
    Buffers buffers_;
    SectorWriter writer_;
    std::uint64_t version_ = randomWord();
    // Last, so that nothing is in flight when the buffers go.
    std::unique_ptr<S3Errands> errands_;
};

} // namespace

std::string keyOfFile(const std::string& prefix, std::uint64_t file)
{
    FileName name{};
    nameFile(file, name);
    return prefix + name.data();
}

void uploadDataset(BucketSpace& space, const std::string& prefix, const Dataset& dataset,
                   const std::vector<bool>& there, Effort& effort)
{
    const std::uint64_t files = dataset.shape.files;
    const std::uint64_t perBundle = std::clamp<std::uint64_t>(
        std::min(bundleSize.count / dataset.shape.fileSize.count, files / 16), 1, filesPerFolder);
    const std::uint64_t bundles = ceilDivide(files, perBundle);
    const auto atOnce = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(32 / bundles, 4, S3Errands::depth));

    std::stop_source giveUp;
    const std::stop_callback onStop(effort.token(), [&] { giveUp.request_stop(); });
    inParallel(bundles, [&](std::uint64_t bundle, char* /*buffer*/) {
        std::vector<std::uint64_t> missing;
        for (std::uint64_t file = bundle * perBundle; file < std::min((bundle + 1) * perBundle, files); ++file) {
            if (!there[file]) {
                missing.push_back(file);
            }
        }
        if (missing.empty() || giveUp.stop_requested()) {
            return;
        }
        try {
            BundleUploader(space, prefix, dataset, atOnce, giveUp.get_token(), effort).upload(missing);
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): it must not hide the failure that caused it.
        } catch (...) {
            giveUp.request_stop();
            throw;
        }
    });
    effort.advance({});
}

} // namespace fg
