#pragma once

#include "app/window/work/runner.h"

#include <QDialog>

namespace fg {

/// What one node has under a path, and what can be measured there. It looks as soon as it is made, and closing it
/// stops that and deletes it.
class InspectDialog : public QDialog {
public:
    InspectDialog(QWidget& parent, const Plan& plan, const std::vector<std::string>& allowedCommands,
                  const std::string& host, const std::string& path);

private:
    Runner runner_{*this};
};

} // namespace fg
