#include "app/window/plan/inspect_dialog.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/parts/controls.h"
#include "core/conduct/inspect.h"

namespace fg {

InspectDialog::InspectDialog(QWidget& parent, const Plan& plan, const std::vector<std::string>& allowedCommands,
                             const std::string& host, const std::string& path)
    : QDialog(&parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Inspect a node");
    resize(900, 640);
    auto* page = new BlocksView("What the node has", {});
    page->setBlocks({doc::Text{"Watching it for two seconds…"}});
    QPushButton* copy = makeButton("button", "Copy");
    QPushButton* done = makeButton("primary", "Close");
    QHBoxLayout* buttons = makeRow(10);
    buttons->addStretch();
    buttons->addWidget(copy);
    buttons->addWidget(done);
    QVBoxLayout* column = makeColumn(12, this);
    column->setContentsMargins(24, 20, 24, 20);
    column->addWidget(page, 1);
    column->addLayout(buttons);
    connect(copy, &QPushButton::clicked, page, &BlocksView::copy);
    connect(done, &QPushButton::clicked, this, &QDialog::accept);

    const auto blocks = std::make_shared<doc::Blocks>();
    connect(&runner_, &Runner::ended, page, [page, blocks](const Ending& ending) {
        page->setBlocks(ending.error.isEmpty()
                            ? *blocks
                            : doc::Blocks{doc::Text{.text = ending.error.toStdString(), .tone = doc::Tone::Bad}});
    });
    runner_.start([plan, allowedCommands, host, path, blocks](Conduct conduct) {
        conduct.allowedCommands = allowedCommands;
        *blocks = pageOf(inspectNode(planOfHost(host, plan), path, 2s, conduct));
        return PlanOutcome{};
    });
}

} // namespace fg
