#pragma once

#include "core/measure/immovable.h"
#include "core/store/sqlite.h"

namespace fg {

/// Throws BadInput for a file that is not there, or that may not be written.
void requireWritable(const std::filesystem::path& evaluation);

/// One change to an evaluation that exists: all of it at commit(), or else none.
class Amendment : Immovable {
public:
    explicit Amendment(const std::filesystem::path& evaluation);

    Database& database() { return database_; }
    void commit();
    /// Leaves one file where a writer that died has left its log. Only for when there is no other writer.
    void foldLog();

private:
    Database database_;
};

} // namespace fg
