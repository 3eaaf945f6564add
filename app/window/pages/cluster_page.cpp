#include "app/window/pages/cluster_page.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/work/documents.h"
#include "core/decision/cluster_topics.h"
#include "core/decision/gpu_paths.h"
#include "core/decision/grounds.h"

#include <QButtonGroup>

#include <array>

namespace fg {
namespace {

struct Segment {
    const char* name;
    Topic (*topic)(const Grounds&);
    /// For when there is nothing to show.
    const char* question;
    const char* advice;
};

constexpr std::array segments{
    Segment{"Scaling", scalingTopic, "Does it hold up as nodes join?",
            "Run a workload on two or more numbers of nodes. You see what each node still gets, and where that bends."},
    Segment{"Nodes", [](const Grounds& grounds) { return nodesTopic(grounds, NodeDetail::All); },
            "Does every node get the bandwidth that it needs?",
            "Run a workload on two or more nodes, together or each alone. Stragglers are named."},
    Segment{"Interference", interferenceTopic, "Does one workload slow another?",
            "Add a scenario to the plan: training beside a checkpoint, or one tenant beside another. Each is measured "
            "alone and then beside the other."},
    Segment{"Failure", failureTopic, "What happens when a link drops?",
            "Add a scenario of failure to the plan. You pull a cable on a countdown, or feedgauge makes the fault, and "
            "it measures the outage and the recovery."},
    Segment{"GPU paths", gpuPathsTopic, "Does GPUDirect Storage work, and what does it gain?",
            "Add the preset gpu-read-1m to the plan. It reads into GPU memory through host memory and then directly, "
            "and says whether the direct path was proven."},
};

} // namespace

ClusterPage::ClusterPage(Documents& documents)
    : documents_(&documents),
      segments_(new QButtonGroup(this)),
      copy_(makeButton("smallButton", "Copy")),
      results_(new QStackedWidget)
{
    setAccessibleName("Cluster page");
    addWidget(makeEmptyPage("No evaluation is open",
                            "Open one to see how each candidate scales, and what a neighbour or a failure does to it.",
                            "Open an evaluation…", this, &ClusterPage::evaluationWanted));
    addWidget(makeContent());
    connect(documents_, &Documents::replaced, this, &ClusterPage::forget);
    connect(documents_, &Documents::changed, this, &ClusterPage::follow);
    connect(&reader_, &Background::failed, this, &ClusterPage::failed);
    connect(segments_, &QButtonGroup::idClicked, this, [this] {
        read();
        setFocus();
    });
    connect(copy_, &QPushButton::clicked, this, [this] { sheet().view->copy(); });
    follow();
}

QWidget* ClusterPage::makeContent()
{
    // Blank, for while a topic is first read.
    results_->addWidget(new QWidget);
    results_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QFrame* frame = makeFrame("panel");
    frame->setAccessibleName("Question");
    QHBoxLayout* buttons = makeRow(2, frame);
    buttons->setContentsMargins(3, 3, 3, 3);
    const BlockActions actions{
        .follow = [this](const doc::Link& link, const QStringList& /*labels*/) { emit comparisonWanted(link.choice); },
        .failed = [this](const QString& message) { emit failed(message); }};
    for (const Segment& segment : segments) {
        QPushButton* button = makeButton("segment", segment.name);
        button->setCheckable(true);
        button->setAccessibleName(QString(segment.name) + " topic");
        segments_->addButton(button, buttons->count());
        buttons->addWidget(button);
        const Sheet& made = sheets_.emplace_back(
            Sheet{new BlocksView(QString(segment.name) + " figures", actions),
                  makeEmptyPage(segment.question, segment.advice, "Go to Plan", this, &ClusterPage::planPageWanted)});
        results_->addWidget(made.view);
        results_->addWidget(made.empty);
    }
    segments_->button(0)->setChecked(true);
    copy_->setToolTip("Copy this topic, for a spreadsheet or a mail");

    QHBoxLayout* bar = makeRow(8);
    bar->addWidget(frame);
    bar->addStretch();
    bar->addWidget(copy_);
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(12, content);
    column->setContentsMargins(24, 14, 20, 12);
    column->addLayout(bar);
    column->addWidget(results_, 1);
    return content;
}

ClusterPage::Sheet& ClusterPage::sheet()
{
    return sheets_.at(segments_->checkedId());
}

void ClusterPage::showEvent(QShowEvent* /*event*/)
{
    read();
}

void ClusterPage::forget()
{
    reader_.cancel();
    for (Sheet& each : sheets_) {
        each.read = each.fresh = false;
        each.view->setBlocks({});
    }
}

void ClusterPage::follow()
{
    setCurrentIndex(documents_->evaluation().empty() ? 0 : 1);
    for (Sheet& each : sheets_) {
        each.fresh = false;
    }
    if (isVisible()) {
        read();
    }
}

void ClusterPage::read()
{
    reader_.cancel();
    setFocusProxy(currentIndex() == 0 ? nullptr : segments_->checkedButton());
    // A plan's evaluation need not exist yet.
    const bool exists = !documents_->contents().candidates.empty();
    sheet().read = sheet().read || !exists;
    showSheet();
    if (!exists || sheet().fresh) {
        return;
    }
    reader_.request([topic = segments.at(segments_->checkedId()).topic,
                     file = documents_->evaluation()] { return topic(Grounds(file)); },
                    [this](Topic topic) {
                        sheet().read = sheet().fresh = true;
                        sheet().view->setBlocks(std::move(topic.blocks));
                        showSheet();
                    });
}

void ClusterPage::showSheet()
{
    const bool hasFigures = !sheet().view->blocks().empty();
    QWidget* shown = hasFigures ? sheet().view : sheet().empty;
    results_->setCurrentWidget(sheet().read ? shown : results_->widget(0));
    copy_->setEnabled(hasFigures);
}

} // namespace fg
