#pragma once

#include "agents/data/dataset.h"

#include <span>

namespace fg {

/// Writes pieces of a dataset on several threads, and makes their files and folders where these are missing.
class DatasetWriter {
public:
    /// Puts one piece's data into its file, which is open.
    using Work = std::function<void(const Piece&, int file, char* buffer)>;

    DatasetWriter(const Dataset& dataset, Effort& effort);

    [[nodiscard]] std::uint64_t pieces() const { return dataset_.shape.files * piecesPerFile(dataset_.shape); }
    /// From the piece `first` to the one before `end`.
    void write(std::uint64_t first, std::uint64_t end, const Work& work) const;
    /// The same, with new sectors.
    void fill(std::uint64_t first, std::uint64_t end) const;
    /// What was written is durable only after this.
    void sync() const;
    /// Reads a sample back. Throws Error unless it is what fill() wrote.
    void verify() const;

private:
    void makeFolders(std::uint64_t firstFile, std::uint64_t lastFile) const;

    const Dataset& dataset_;
    Effort& effort_;
    /// A sync for each of many small files would take longer than writing them.
    bool syncsInBulk_;
    int flags_;
    std::uint64_t version_;
};

/// Writes every sector `passes` times, each time with new data, and flushes it. The key stays, so a dataset that was
/// whole is whole at every moment.
void fillDataset(const Dataset& dataset, std::uint64_t passes, const char* activity, Effort& effort);

/// Copies all files into an empty folder, and flushes them.
Dataset copyDataset(const Dataset& original, Folder into, Effort& effort);

} // namespace fg
