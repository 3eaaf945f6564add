#include "workloads/loader.h"

#include "core/settings/training.h"
#include "workloads/shuffle.h"

#include <utility>

namespace fg {
namespace {

/// Samples start on page boundaries, so that O_DIRECT can read them.
std::uint64_t strideIn(Bytes file, std::uint64_t samples)
{
    return ceilDivide(file.count, samples * 4 * kib) * 4 * kib;
}

} // namespace

Loader::Loader(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
    : seed_(job.sharesDataset ? job.seed : seed),
      catalog_(job.catalog),
      shape_(settings.kind().dataset(settings)),
      files_(catalog_ != nullptr ? catalog_->files() : shape_.files * (job.sharesDataset ? job.nodes : 1)),
      samplesPerFile_(settings.count("samples_per_file")),
      readSize_(settings.count("read_size")),
      batchSize_(settings.count("batch_size")),
      readersPerGpu_(settings.count("readers")),
      readers_(settings.count("gpus") * readersPerGpu_),
      slotCount_(loaderSlots(settings)),
      allReaders_(readers_.size() * (job.sharesDataset ? job.nodes : 1))
{
    if (shape_.files > 0) {
        readSize_ = std::min(readSize_, strideIn(shape_.largestFile(), samplesPerFile_));
    }
    const std::uint64_t first = job.sharesDataset ? job.node * readers_.size() : 0;
    for (std::size_t slot = 0; slot < readers_.size(); ++slot) {
        readers_[slot] = {.batch = slot % readersPerGpu_, .position = first + slot};
    }
}

OpKind Loader::Reader::nextKind() const
{
    if (!open) {
        return OpKind::Open;
    }
    return offset < fileSize ? OpKind::Read : OpKind::Close;
}

std::uint64_t Loader::nextLength(const Reader& reader) const
{
    return std::min({readSize_, reader.stride - (reader.offset % reader.stride), reader.fileSize - reader.offset});
}

void Loader::chooseFile(Reader& reader) const
{
    reader.file = shuffled(reader.position % files_, files_, deriveSeed(seed_, reader.position / files_));
    const Bytes size = catalog_ != nullptr ? catalog_->sizeOf(reader.file) : shape_.sizeOf(reader.file % shape_.files);
    reader.fileSize = size.count;
    reader.stride = strideIn(size, samplesPerFile_);
    reader.offset = 0;
}

void Loader::issue(std::uint32_t index, Actions& actions)
{
    Reader& reader = readers_[index];
    if (reader.busy || reader.batch >= fetchLimit_) {
        return;
    }
    const OpKind kind = reader.nextKind();
    if (kind == OpKind::Open) {
        chooseFile(reader);
    }
    reader.busy = true;
    ++busyReaders_;
    const bool second = kind == OpKind::Read && reader.readsIntoSecond;
    actions.operations.push_back({.kind = kind,
                                  .fileOfSlot = second ? static_cast<std::uint16_t>(index) : Operation::ownFile,
                                  .slot = second ? index + readerCount() : index,
                                  .length = static_cast<std::uint32_t>(kind == OpKind::Read ? nextLength(reader) : 0),
                                  .file = reader.file,
                                  .offset = reader.offset});
}

void Loader::issue(std::span<const Completion> completed, std::uint64_t fetchLimit, Actions& actions)
{
    const bool limitMoved = std::exchange(fetchLimit_, fetchLimit) != fetchLimit;
    for (const Completion& completion : completed) {
        if (completion.slot < slotCount()) {
            issue(readerOf(completion.slot), actions);
        }
    }
    if (limitMoved) {
        for (std::uint32_t index = 0; index < readerCount(); ++index) {
            issue(index, actions);
        }
    }
}

/// A failed open or read is tried again, so that the GPUs never compute on data that did not come.
Loader::Outcome Loader::complete(const Completion& completion)
{
    Reader& reader = readers_[readerOf(completion.slot)];
    reader.busy = false;
    --busyReaders_;
    const OpKind kind = reader.nextKind();
    if (kind == OpKind::Close) {
        reader.open = false;
        reader.position += allReaders_;
    } else if (completion.succeeded && kind == OpKind::Open) {
        reader.open = true;
    } else if (completion.succeeded) {
        // By bytes, since samples in the user's files need not end where reads do.
        const auto samplesSoFar = [&] { return reader.offset * samplesPerFile_ / reader.fileSize; };
        reader.samplesRead -= samplesSoFar();
        reader.offset += nextLength(reader);
        reader.samplesRead += samplesSoFar();
        reader.readsIntoSecond = slotCount_ > readerCount() && !reader.readsIntoSecond;
    }
    if (reader.samplesRead >= batchSize_ && reader.nextKind() != OpKind::Close) {
        reader.samplesRead -= batchSize_;
        return {kind, std::exchange(reader.batch, reader.batch + readersPerGpu_)};
    }
    return {kind};
}

} // namespace fg
