#include "agents/load/files.h"

#include "agents/data/buffers.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <charconv>

namespace fg {
namespace {

bool takesName(OpKind kind)
{
    return kind != OpKind::Close && kind != OpKind::Fsync && kind != OpKind::Lock && kind != OpKind::Unlock;
}

/// Writes "FOLDER/FILE" and its final zero, and returns what follows.
char* nameScratch(std::uint16_t folder, std::uint64_t file, char* at)
{
    char* const end = at + sizeof(FileName);
    at = std::to_chars(at, end, folder).ptr;
    if (file != Operation::folderItself) {
        *at++ = '/';
        at = std::to_chars(at, end, file).ptr;
    }
    *at++ = '\0';
    return at;
}

std::uint64_t fileOf(const Operation& operation)
{
    return operation.kind == OpKind::List ? Operation::folderItself : operation.file;
}

} // namespace

Files::Files(const Needs& needs, const Dataset* dataset, std::span<const int> opened, Areas areas, bool direct)
    : dataset_(dataset),
      opened_(opened),
      areas_(areas),
      direct_(direct),
      padding_(direct && dataset != nullptr && !dataset->checkable ? pageSize - 1 : 0),
      fds_(needs.slotCount, -1),
      datasetNames_(needs.filesAreOpen ? 0 : needs.slotCount),
      scratchNames_(datasetNames_.size())
{
    for (std::size_t file = 0; file < opened.size(); ++file) {
        starts_.push_back(dataset->startOf(file));
    }
}

int Files::flagsFor(const Operation& operation) const
{
    constexpr int always = O_NOFOLLOW | O_CLOEXEC;
    if (operation.area != Area::Dataset && operation.file == Operation::folderItself) {
        return always | O_DIRECTORY;
    }
    const bool onlyReads = operation.area == Area::Dataset && !operation.forWriting;
    return always | (direct_ ? O_DIRECT : 0) | (onlyReads ? O_RDONLY : O_RDWR) |
           (operation.kind == OpKind::Create ? O_CREAT : 0) | (operation.claims ? O_EXCL : 0);
}

void Files::describe(const Operation& operation, IoRequest& request)
{
    if (!takesName(operation.kind)) {
        request.fd = opened_.empty() ? fdFor(operation) : opened_[operation.file];
        request.file = static_cast<std::uint32_t>(operation.file);
        return;
    }
    request.flags = flagsFor(operation);
    if (operation.area == Area::Dataset) {
        if (dataset_ != nullptr) {
            const auto [folder, name] = dataset_->locate(operation.file, datasetNames_[operation.slot]);
            request.fd = folder;
            request.data = const_cast<char*>(name);
        }
    } else if (const Folder* area = areas_[static_cast<std::size_t>(operation.area)]) {
        request.fd = area->fd();
        request.data = scratchNames_[operation.slot].data();
        nameScratch(operation.folder, operation.offset, nameScratch(operation.folder, fileOf(operation), request.data));
    }
}

void Files::settle(const Operation& operation, const IoResult& result)
{
    if (operation.kind == OpKind::Open || operation.kind == OpKind::Create) {
        fds_[operation.slot] = std::max(result.value, -1);
    } else if (operation.kind == OpKind::Close) {
        fds_[operation.slot] = -1;
    }
}

std::vector<Operation> Files::leftOpen() const
{
    std::vector<Operation> closes;
    for (std::uint32_t slot = 0; slot < fds_.size(); ++slot) {
        if (fds_[slot] >= 0) {
            closes.push_back({.kind = OpKind::Close, .slot = slot});
        }
    }
    return closes;
}

std::string Files::objectOf(const Operation& operation, std::uint32_t moved) const
{
    std::string path = "the dataset";
    if (const Folder* area = areas_[static_cast<std::size_t>(operation.area)]) {
        FileName name{};
        nameScratch(operation.folder, fileOf(operation), name.data());
        path = area->pathOf(name.data());
    } else if (dataset_ != nullptr) {
        path = dataset_->pathOf(operation.file);
    }
    const std::uint64_t offset = (starts_.empty() ? 0 : starts_[operation.file]) + operation.offset + moved;
    return operation.length > 0 ? fmt::format("{} at offset {}", path, offset) : path;
}

} // namespace fg
