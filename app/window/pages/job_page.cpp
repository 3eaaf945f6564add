#include "app/window/pages/job_page.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/job/watch_bar.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "app/window/work/documents.h"
#include "core/plan/editing.h"

#include <QStackedWidget>

#include <utility>

namespace fg {

JobPage::JobPage(Documents& documents, Runner& runner)
    : documents_(&documents),
      bar_(new WatchBar(documents, runner)),
      tools_(new QWidget),
      jobs_(new Picker("Watched job", 380)),
      add_(makeButton("smallButton", "Add the workload to the plan")),
      network_(makeButton("smallButton", "Use for the network brief")),
      results_(new QStackedWidget),
      view_(new BlocksView("Profile of the job", {.failed = [this](const QString& message) { emit failed(message); }}))
{
    setAccessibleName("Your job page");
    arrange();
    setFocusProxy(bar_);
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &JobPage::read);
    connect(&reader_, &Background::failed, this, &JobPage::failed);
    connect(bar_, &WatchBar::failed, this, &JobPage::failed);
    connect(bar_, &WatchBar::began, this, [this] {
        wanted_.reset();
        documents_->refresh();
    });
    connect(jobs_, &QComboBox::activated, this, [this] {
        wanted_ = jobs_->currentData().toLongLong();
        read();
    });
    connect(add_, &QPushButton::clicked, this,
            [this] { withDraft([this, fitted = sheet_.fitted.value()] { addWorkload(fitted); }); });
    connect(network_, &QPushButton::clicked, this,
            [this] { withDraft([this, keys = sheet_.networkKeys] { enterNetwork(keys); }); });
    connect(documents_, &Documents::replaced, this, &JobPage::forget);
    connect(documents_, &Documents::failed, this, [this] { waiting_ = {}; });
    connect(documents_, &Documents::changed, this, [this] {
        if (waiting_ && documents_->draft()) {
            std::exchange(waiting_, {})();
        }
        read();
    });
    adopt({});
}

void JobPage::arrange()
{
    QPushButton* copy = makeButton("smallButton", "Copy");
    copy->setToolTip("Copy this profile, for a spreadsheet or a mail");
    connect(copy, &QPushButton::clicked, this, [this] { view_->copy(); });
    network_->setToolTip("Put what the job moved under [network] in the plan");
    QHBoxLayout* row = makeRow(8, tools_);
    row->addWidget(jobs_);
    row->addStretch();
    for (QPushButton* button : {add_, network_, copy}) {
        row->addWidget(button);
    }
    results_->addWidget(new EmptyPage("What does your own job ask of storage?",
                                      "Watch its nodes while it runs. You get its throughput, requests and "
                                      "checkpoints, the network that it needs, and a workload that asks the same of "
                                      "the candidates."));
    results_->addWidget(view_);
    results_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QVBoxLayout* column = makeColumn(12, this);
    column->setContentsMargins(24, 14, 20, 12);
    column->addWidget(bar_);
    column->addWidget(tools_);
    column->addWidget(results_, 1);
}

void JobPage::lookForJobs()
{
    isAsked_ = true;
    read();
}

void JobPage::showEvent(QShowEvent* /*event*/)
{
    read();
}

void JobPage::forget()
{
    reader_.cancel();
    wanted_.reset();
    waiting_ = {};
    isAsked_ = false;
    adopt({});
}

void JobPage::read()
{
    timer_.stop();
    // A plan's evaluation need not exist yet.
    if ((!isVisible() && !isAsked_) || documents_->contents().candidates.empty()) {
        return;
    }
    reader_.request([file = documents_->evaluation(), wanted = wanted_] { return readJobSheet(file, wanted); },
                    [this, began = monotonicNow()](JobSheet sheet) {
                        adopt(std::move(sheet));
                        if (sheet_.anyRunning) {
                            // This machine may be one of the job's nodes, so reading takes a tenth of a processor.
                            const Duration pause = std::max<Duration>(1s, 9 * (monotonicNow() - began));
                            timer_.start(std::chrono::ceil<std::chrono::milliseconds>(pause));
                        }
                        if (std::exchange(isAsked_, false) && !sheet_.jobs.empty()) {
                            emit hasJobs();
                        }
                    });
}

void JobPage::adopt(JobSheet sheet)
{
    sheet_ = std::move(sheet);
    std::vector<PickerItem> items;
    items.reserve(sheet_.jobs.size());
    for (const auto& [run, title] : sheet_.jobs) {
        items.push_back({qtText(title), static_cast<qlonglong>(run)});
    }
    jobs_->setItems(items, static_cast<qlonglong>(sheet_.shown));
    jobs_->setVisible(items.size() > 1);
    tools_->setVisible(!items.empty());
    add_->setEnabled(sheet_.fitted.has_value());
    network_->setEnabled(!sheet_.networkKeys.empty());
    results_->setCurrentIndex(sheet_.blocks.empty() ? 0 : 1);
    view_->setBlocks(std::move(sheet_.blocks));
}

void JobPage::withDraft(std::function<void()> edit)
{
    auto guarded = [this, edit = std::move(edit)] {
        try {
            edit();
        } catch (const BadInput& error) {
            emit failed("cannot change the plan: " + qtText(problemOf(error, documents_->draft()->text).cause) +
                        " Mend that on Plan, and try again.");
        }
    };
    if (documents_->draft()) {
        guarded();
    } else {
        waiting_ = std::move(guarded);
        documents_->draftStoredPlan();
    }
}

void JobPage::addWorkload(const FittedWorkload& fitted)
{
    const std::string text = documents_->draft()->text;
    const Outline outline = outlineOf(text);
    std::size_t index = 0;
    // A namesake was fitted to the same run, and the user may have corrected it since.
    while (index < outline.count("workload") && outline.table({"workload", index}).text("name") != fitted.name) {
        ++index;
    }
    if (index == outline.count("workload")) {
        documents_->edit(withTable(text, "workload", fitted.lines));
    }
    emit workloadAdded(index);
}

void JobPage::enterNetwork(const std::vector<std::pair<std::string, std::string>>& keys)
{
    std::string text = documents_->draft()->text;
    for (const auto& [key, value] : keys) {
        const bool isThere = outlineOf(text).table({"network"}).find(key) != nullptr;
        if (value.empty() && isThere) {
            text = withoutValue(text, {"network"}, key);
        } else if (!value.empty() && (key != "link" || !isThere)) {
            text = withValue(text, {"network"}, key, value);
        }
    }
    documents_->edit(std::move(text));
    emit networkEntered();
}

} // namespace fg
