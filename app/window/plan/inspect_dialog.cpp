#include "app/window/plan/inspect_dialog.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/parts/controls.h"
#include "core/conduct/inspect.h"
#include "core/conduct/try_gpus.h"
#include "core/decision/gpu_test.h"

namespace fg {

InspectDialog::InspectDialog(QWidget& parent, const Plan& plan, const std::vector<std::string>& allowedCommands,
                             const std::string& host, const std::string& path)
    : QDialog(&parent),
      allowedCommands_(allowedCommands),
      page_(new BlocksView("What the node has", {})),
      testGpus_(makeButton("button", "Test the GPUs"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Inspect a node");
    resize(900, 640);
    testGpus_->setToolTip(
        "Try GPUDirect Storage, CUDA and NVML here. It writes 256 MiB under the path, and removes that.");
    testGpus_->setAutoDefault(false);
    QPushButton* copy = makeButton("button", "Copy");
    QPushButton* done = makeButton("primary", "Close");
    QHBoxLayout* buttons = makeRow(10);
    buttons->addWidget(testGpus_);
    buttons->addStretch();
    buttons->addWidget(copy);
    buttons->addWidget(done);
    QVBoxLayout* column = makeColumn(12, this);
    column->setContentsMargins(24, 20, 24, 20);
    column->addWidget(page_, 1);
    column->addLayout(buttons);
    testGpus_->setHidden(!path.starts_with('/'));

    connect(copy, &QPushButton::clicked, page_, &BlocksView::copy);
    connect(done, &QPushButton::clicked, this, &QDialog::accept);
    connect(&runner_, &Runner::ended, page_, [this](const Ending& ending) { showEnding(ending); });
    connect(testGpus_, &QPushButton::clicked, this, [=, this] {
        begin("Trying every way to its GPUs, for about half a minute…", [=](Conduct conduct) {
            // The page tells of each run that fails, and the runner must not take one for the whole test's failure.
            conduct.onRunEnded = nullptr;
            return pageOf(judgeGpuTrials(tryGpus({.reach = planOfHost(host, plan), .path = path}, {}, conduct), false));
        });
    });
    begin("Watching it for two seconds…",
          [=](const Conduct& conduct) { return pageOf(inspectNode(planOfHost(host, plan), path, 2s, conduct)); });
}

void InspectDialog::begin(const char* meanwhile, const std::function<doc::Blocks(const Conduct&)>& work)
{
    testGpus_->setEnabled(false);
    page_->setBlocks({doc::Text{meanwhile}});
    blocks_ = std::make_shared<doc::Blocks>();
    runner_.start([work, allowed = allowedCommands_, blocks = blocks_](Conduct conduct) {
        conduct.allowedCommands = allowed;
        *blocks = work(conduct);
        return PlanOutcome{};
    });
}

void InspectDialog::showEnding(const Ending& ending)
{
    testGpus_->setEnabled(true);
    page_->setBlocks(ending.error.isEmpty()
                         ? *blocks_
                         : doc::Blocks{doc::Text{.text = ending.error.toStdString(), .tone = doc::Tone::Bad}});
}

} // namespace fg
