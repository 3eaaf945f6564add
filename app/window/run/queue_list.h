#pragma once

#include "app/window/parts/notes.h"
#include "core/conduct/conduct.h"

namespace fg {

/// The runs that have ended, the one that is running and those to come. It keeps the running one in sight.
class QueueList : public Notes {
public:
    QueueList();

    void reset();
    void addEnded(const RunOutcome& outcome);
    /// Empty for none.
    void setRunning(const std::string& label);
    void setToCome(const std::vector<QueuedRun>& runs);

private:
    void list();

    std::vector<Note> ended_;
    std::string running_;
    std::vector<Note> toCome_;
    bool due_ = false;
};

} // namespace fg
