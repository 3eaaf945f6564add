#include "app/window/job/watch_bar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "app/window/plan/before_running.h"
#include "app/window/work/runner.h"
#include "core/plan/plan_to_watch.h"

#include <QLineEdit>

#include <utility>

namespace fg {
namespace {

QLineEdit* makeField(const QString& name, const QString& whenEmpty)
{
    auto* field = new QLineEdit;
    setRole(*field, "field");
    field->setAccessibleName(name);
    field->setPlaceholderText(whenEmpty);
    field->setMaximumWidth(170);
    return field;
}

} // namespace

WatchBar::WatchBar(Documents& documents, Runner& runner)
    : documents_(&documents),
      runner_(&runner),
      name_(makeField("Name of the job", "job")),
      storage_(new Picker("Storage that the job uses", 220)),
      length_(makeField("Time to watch", "until stopped")),
      start_(makeButton("primary", "Start watching")),
      activity_(new Line("text", Tone::Muted)),
      notice_(new Paragraph("text", Tone::Warning))
{
    arrange();
    wireRunner();
    setFocusProxy(start_);
    connect(start_, &QPushButton::clicked, this, &WatchBar::startOrStop);
    connect(&reader_, &Background::failed, this, &WatchBar::failed);
    connect(documents_, &Documents::draftChanged, this, &WatchBar::offerCandidates);
    connect(documents_, &Documents::draftReplaced, this, &WatchBar::offerCandidates);
    connect(documents_, &Documents::replaced, notice_, &QWidget::hide);
    connect(documents_, &Documents::replaced, &reader_, &Background::cancel);
    offerCandidates();
}

void WatchBar::arrange()
{
    length_->setToolTip("Such as 20min. Let it cover two checkpoints or more.");
    start_->setMinimumWidth(150);
    QHBoxLayout* row = makeRow(8);
    for (const auto& [label, field] :
         {std::pair<const char*, QWidget*>{"Watch", name_}, {"on", storage_}, {"for", length_}}) {
        row->addWidget(new Line("text", Tone::Plain, label));
        row->addWidget(field);
    }
    row->addStretch();
    row->addWidget(start_);
    QVBoxLayout* column = makeColumn(6, this);
    column->addLayout(row);
    column->addWidget(activity_);
    column->addWidget(notice_);
    notice_->hide();
}

void WatchBar::wireRunner()
{
    connect(runner_, &Runner::started, this, &WatchBar::showState);
    connect(runner_, &Runner::statusChanged, this, [this](const Status& status) {
        if (watching_) {
            activity_->setText(qtText(status.activity));
            if (status.motion == Motion::Moving && !std::exchange(hasBegun_, true)) {
                emit began();
            }
        }
    });
    connect(runner_, &Runner::noticed, this, [this](const QString& notice) {
        if (watching_) {
            showText(*notice_, notice);
        }
    });
    connect(runner_, &Runner::ended, this, [this] {
        watching_ = false;
        showState();
    });
}

void WatchBar::startOrStop()
{
    if (watching_) {
        runner_->stop();
        return;
    }
    WatchRequest request{.name = name_->text().toStdString()};
    if (storage_->count() > 0) {
        request.candidate = storage_->currentData().toString().toStdString();
    }
    try {
        if (const QString length = length_->text().trimmed(); !length.isEmpty()) {
            request.length = parseWatchLength(length.toStdString());
        }
    } catch (const BadInput& error) {
        emit failed("The time to watch: " + qtText(error.what()));
        return;
    }
    reader_.request(
        [draft = documents_->draft().value()] {
            Plan plan = parsePlanToWatch(draft.text, draft.file);
            std::vector<std::string> commands = commandsToWatch(plan);
            return OpenPlan{.plan = std::move(plan), .commands = std::move(commands)};
        },
        [this, request](const OpenPlan& open) {
            withCommandsAllowed(*this, *documents_, open,
                                [this, request](const Plan& plan, const auto& /*allowed*/) { start(plan, request); });
        });
}

void WatchBar::start(const Plan& plan, const WatchRequest& request)
{
    if (runner_->running() || !documents_->draft()) {
        return;
    }
    watching_ = true;
    hasBegun_ = false;
    notice_->hide();
    runner_->start([plan, request, file = documents_->evaluation(), planFile = documents_->draft()->file,
                    allowed = documents_->allowedCommands()](Conduct conduct) {
        conduct.allowedCommands = allowed;
        conduct.planFile = planFile;
        watchJob(plan, request, file, conduct);
        return PlanOutcome{.completed = 1};
    });
}

void WatchBar::offerCandidates()
{
    std::vector<PickerItem> items;
    try {
        const Outline outline = outlineOf(documents_->draft() ? documents_->draft()->text : "");
        for (std::size_t index = 0; index < outline.count("candidate"); ++index) {
            const QString name = qtText(outline.table({"candidate", index}).text("name")).trimmed();
            items.push_back({name, name});
        }
    } catch (const BadInput&) { // NOLINT(bugprone-empty-catch): starting says what is wrong with the plan.
    }
    storage_->setItems(items, storage_->currentData());
    showState();
}

void WatchBar::showState()
{
    const bool mayStart = documents_->draft() && !runner_->running();
    for (QWidget* each : std::initializer_list<QWidget*>{name_, storage_, length_}) {
        each->setEnabled(mayStart);
    }
    start_->setEnabled(mayStart || watching_);
    start_->setText(watching_ ? "Stop watching" : "Start watching");
    setRole(*start_, watching_ ? "button" : "primary");
    if (watching_) {
        activity_->setText("Starting");
    } else if (runner_->running()) {
        activity_->setText("A plan is running, and its load would be taken for your job's.");
    } else {
        activity_->setText(mayStart
                               ? "The probes run on the plan's nodes. Nothing is written to the storage."
                               : "To watch a job, open a plan with its nodes and its storage. It needs no workload.");
    }
}

} // namespace fg
