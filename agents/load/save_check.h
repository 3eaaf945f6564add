#pragma once

#include "agents/data/object_reader.h"
#include "agents/load/files.h"
#include "core/measure/random.h"

#include <functional>

namespace fg {

/// Remembers a few sectors of what one worker wrote to the candidate for its latest checkpoint, drawn evenly from all
/// of it, so that they can be read back after the run.
class alignas(64) SaveCheck {
public:
    explicit SaveCheck(std::uint64_t seed) : random_(seed) {}

    /// For a write to scratch space that has completed, while `data` is still what it wrote.
    void wrote(const Operation& write, const char* data);

    /// Reads from the workers' files in turn while `goOn` says so, which is called after each sector that is right.
    /// Throws Error, naming the file and the offset, for one that is wrong. `objects` takes the areas' place in a
    /// bucket.
    static void readBack(std::span<const SaveCheck> workers, Areas areas, const std::function<bool()>& goOn,
                         const ObjectReader* objects = nullptr);

private:
    struct Sample {
        Area area = Area::Own;
        std::uint16_t folder = 0;
        std::uint64_t file = 0;
        std::uint64_t offset = 0;
        std::uint64_t hash = 0;
    };

    static void readBack(const Sample& sample, const Folder& area, char* page);
    /// Those of its samples that can be read.
    [[nodiscard]] std::vector<Sample> readable(const ObjectReader* objects) const;
    static void compare(const Sample& sample, const char* sector, const std::string& path);

    Random random_;
    std::uint64_t checkpoint_ = 0;
    /// Of that checkpoint.
    std::uint64_t writes_ = 0;
    std::vector<Sample> samples_;
    /// Of the one before, which stays until that one is complete.
    std::vector<Sample> earlier_;
};

} // namespace fg
