#pragma once

#include "app/window/work/runner.h"
#include "core/record/document.h"

#include <QDialog>

class QPushButton;

namespace fg {

class BlocksView;

/// What one node has under a path, and what can be measured there. It looks as soon as it is made, and then
/// offers a test of the node's GPUs. Closing it stops either, and deletes it.
class InspectDialog : public QDialog {
public:
    InspectDialog(QWidget& parent, const Plan& plan, const std::vector<std::string>& allowedCommands,
                  const std::string& host, const std::string& path);

private:
    void begin(const char* meanwhile, const std::function<doc::Blocks(const Conduct&)>& work);
    void showEnding(const Ending& ending);

    std::vector<std::string> allowedCommands_;
    BlocksView* page_;
    QPushButton* testGpus_;
    /// The runner's thread fills them in, and they are read once that has ended.
    std::shared_ptr<doc::Blocks> blocks_;
    Runner runner_{*this};
};

} // namespace fg
