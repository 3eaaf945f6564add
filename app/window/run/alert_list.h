#pragma once

#include "app/window/parts/notes.h"
#include "core/query/live_alerts.h"

namespace fg {

/// Alerts and the user's notes, the newest first.
class AlertList : public Notes {
public:
    AlertList();

    void setAlerts(const std::vector<Alert>& alerts);
};

} // namespace fg
