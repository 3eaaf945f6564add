#include "app/window/pages/start_page.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/work/example.h"
#include "app/window/work/recent_files.h"

namespace fg {
namespace {

QFrame* makeAction(const QString& heading, const QString& description, QPushButton* button)
{
    button->setAccessibleDescription(description);
    QFrame* panel = makeFrame("panel");
    QVBoxLayout* column = makeColumn(8, panel);
    column->setContentsMargins(20, 18, 20, 20);
    column->addWidget(new Line("name", Tone::Plain, heading));
    column->addWidget(new Paragraph("text", Tone::Muted, description), 1);
    column->addSpacing(8);
    column->addWidget(button);
    return panel;
}

QPushButton* makeRecentRow(const std::filesystem::path& file)
{
    auto* name = new Line("text", Tone::Plain, pathText(file.filename()));
    auto* folder = new Line("small", Tone::Muted, shortPathText(file.parent_path()));
    folder->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    QPushButton* button = makeButton("row", {});
    button->setAccessibleName(name->text());
    button->setToolTip(literalToolTip(pathText(file)));
    button->setFixedHeight(34);
    QHBoxLayout* row = makeRow(24, button);
    row->setContentsMargins(10, 0, 10, 0);
    for (Line* line : {name, folder}) {
        line->setElideMode(Qt::ElideMiddle);
        line->setAttribute(Qt::WA_TransparentForMouseEvents);
        row->addWidget(line, 1);
    }
    return button;
}

} // namespace

StartPage::StartPage() : recent_(makeColumn(0))
{
    setAccessibleName("Start page");
    auto* content = new QWidget;
    content->setMaximumWidth(880);
    QVBoxLayout* column = makeColumn(10, content);
    column->addStretch(2);
    column->addWidget(new Paragraph("welcome", Tone::Plain, "Which storage keeps your GPUs fed?"));
    column->addWidget(new Paragraph("lead", Tone::Muted,
                                    "feedgauge runs the same workloads on every candidate, and compares tail latency, "
                                    "throughput and GPU stall."));
    column->addSpacing(16);
    column->addLayout(makeActions());
    column->addSpacing(4);
    column->addLayout(makeOpeners());
    column->addSpacing(16);
    column->addLayout(recent_);
    column->addStretch(3);

    auto* centred = new QWidget;
    QHBoxLayout* row = makeRow(0, centred);
    row->setContentsMargins(24, 16, 24, 16);
    row->addWidget(content);
    makeColumn(0, this)->addWidget(makeScrolling(centred));
    connect(&copier_, &Background::failed, this, &StartPage::failed);
}

QLayout* StartPage::makeActions()
{
    QPushButton* demo = makeButton("primary", "Try this machine");
    QPushButton* example = makeButton("button", "Open the example");
    QPushButton* fresh = makeButton("button", "New evaluation…");
    connect(demo, &QPushButton::clicked, this, &StartPage::demoWanted);
    connect(example, &QPushButton::clicked, this, &StartPage::openExample);
    connect(fresh, &QPushButton::clicked, this, &StartPage::newEvaluationWanted);
    setFocusProxy(demo);

    QHBoxLayout* row = makeRow(14);
    row->addWidget(makeAction("See it work",
                              "Measure this machine's disk against its memory. It takes under a minute, and leaves "
                              "only the evaluation behind.",
                              demo),
                   1);
    row->addWidget(makeAction("Look at a finished one",
                              "Three simulated appliances at three scales, to compare, replay and bookmark. It needs "
                              "no nodes.",
                              example),
                   1);
    row->addWidget(makeAction("Test your own storage",
                              "Name your nodes and candidates, and pick workloads. The nodes need only SSH.", fresh),
                   1);
    return row;
}

QLayout* StartPage::makeOpeners()
{
    QPushButton* plan = makeButton("button", "Open a plan…");
    QPushButton* evaluation = makeButton("button", "Open an evaluation…");
    QPushButton* results = makeButton("button", "Import results…");
    connect(results, &QPushButton::clicked, this, &StartPage::importWanted);
    connect(plan, &QPushButton::clicked, this, &StartPage::planWanted);
    connect(evaluation, &QPushButton::clicked, this, &StartPage::evaluationWanted);

    QHBoxLayout* row = makeRow(10);
    row->addWidget(plan);
    row->addWidget(evaluation);
    row->addWidget(results);
    row->addWidget(new Line("small", Tone::Muted, "Or drop any of these, a fio job or a trace here."), 1);
    return row;
}

void StartPage::openExample()
{
    copier_.request(exampleCopy, [this](const std::filesystem::path& file) { emit fileWanted(file); });
}

void StartPage::showEvent(QShowEvent* /*event*/)
{
    listRecentFiles();
}

void StartPage::listRecentFiles()
{
    clearLayout(*recent_);
    for (const std::filesystem::path& file : recentFiles()) {
        if (recent_->count() == 0) {
            auto* heading = new Line("section", Tone::Muted, "RECENT");
            heading->setFixedHeight(28);
            recent_->addWidget(heading);
        }
        QPushButton* row = makeRecentRow(file);
        connect(row, &QPushButton::clicked, this, [this, file] { emit fileWanted(file); });
        recent_->addWidget(row);
    }
}

} // namespace fg
