#include "app/window/plan/new_evaluation.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/plan/gallery_view.h"
#include "app/window/plan/tab_order.h"
#include "app/window/work/plan_reading.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/inventory/folding.h"
#include "core/plan/inventory/inventory.h"
#include "core/plan/plan_file.h"
#include "core/query/time_text.h"
#include "core/settings/bucket.h"

#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QRegularExpression>
#include <QStackedWidget>
#include <QStandardPaths>

#include <array>

namespace fg {
namespace {

constexpr std::array headings{"Which machines make the load?", "Which storage do you compare?", "What should it run?",
                              "Where should the plan go?"};
constexpr int candidatesStep = 1;
constexpr int workloadsStep = 2;
constexpr int savingStep = 3;

QLineEdit* makeField(const QString& name, const QString& placeholder)
{
    auto* field = new QLineEdit;
    setRole(*field, "field");
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    return field;
}

/// Enter goes on to the next step, whatever has been clicked before.
QPushButton* makeSideButton(const char* role, const QString& text)
{
    QPushButton* button = makeButton(role, text);
    button->setAutoDefault(false);
    return button;
}

void addQuestion(QVBoxLayout& column, QLineEdit* field, QWidget* beside, const QString& help)
{
    QHBoxLayout* row = makeRow(10);
    row->addWidget(field, 1);
    if (beside != nullptr) {
        row->addWidget(beside);
    }
    field->setAccessibleDescription(help);
    column.addWidget(new Line("heading", Tone::Plain, field->accessibleName()));
    column.addLayout(row);
    column.addWidget(new Paragraph("text", Tone::Muted, help));
    column.addSpacing(14);
}

QString suggestedFile(const QString& title)
{
    static const QRegularExpression gaps(R"([^\p{L}\p{M}\p{N}]+)");
    const QString stem = title.toLower().split(gaps, Qt::SkipEmptyParts).join('-').left(60);
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    return (QDir(documents).exists() ? documents : QDir::homePath()) + "/" + (stem.isEmpty() ? "plan" : stem) + ".toml";
}

QString estimateOf(const OpenPlan& open)
{
    return qtText(plural(open.left.runs, "run") + ", which take " + timeText(open.left.time) +
                  " plus writing the datasets, and " + format(open.space.total) + " on each candidate.");
}

} // namespace

NewEvaluation::NewEvaluation(QWidget* parent)
    : QDialog(parent),
      progress_(new Line("section", Tone::Muted)),
      heading_(new Line("headline", Tone::Plain)),
      steps_(new QStackedWidget),
      problem_(new Paragraph("text", Tone::Bad)),
      estimate_(new Paragraph("text", Tone::Plain)),
      back_(makeSideButton("button", "Back")),
      next_(makeButton("primary", "Next")),
      title_(makeField("Title", "like Training storage 2027")),
      hosts_(makeField("Nodes", "like gpu[01-08]")),
      inventoryNotes_(new Paragraph("text", Tone::Plain)),
      candidateRows_(makeColumn(8)),
      gallery_(new GalleryView),
      shrink_(makeField("Shrink", "1")),
      file_(makeField("File", {}))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("New evaluation – feedgauge");
    setRole(*this, "page");
    for (QWidget* step : {makeNodesStep(), makeCandidatesStep(), makeWorkloadsStep(), makeSavingStep()}) {
        steps_->addWidget(step);
    }
    QPushButton* cancel = makeSideButton("button", "Cancel");
    QHBoxLayout* buttons = makeRow(10);
    buttons->addWidget(cancel);
    buttons->addStretch();
    buttons->addWidget(back_);
    buttons->addWidget(next_);
    QVBoxLayout* column = makeColumn(10, this);
    column->setContentsMargins(24, 20, 24, 20);
    column->addWidget(progress_);
    column->addWidget(heading_);
    column->addWidget(steps_, 1);
    column->addWidget(estimate_);
    column->addWidget(problem_);
    column->addLayout(buttons);
    next_->setDefault(true);
    resize(780, 560);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(back_, &QPushButton::clicked, this, [this] { turnBy(-1); });
    connect(next_, &QPushButton::clicked, this, &NewEvaluation::goOn);
    connect(&stepper_, &Background::failed, this, [this](const QString& text) { showText(*problem_, "✕ " + text); });
    turnTo(0);
}

void NewEvaluation::useWorkloads(AddWorkloads add, const std::filesystem::path& evaluation)
{
    addWorkloads_ = std::move(add);
    if (!evaluation.empty()) {
        file_->setText(pathText(std::filesystem::path(evaluation).replace_extension(".toml")));
        file_->setModified(true);
    }
    turnTo(0);
}

QWidget* NewEvaluation::makeNodesStep()
{
    QPushButton* local = makeSideButton("button", "Only this machine");
    connect(local, &QPushButton::clicked, this, [this] { hosts_->setText("local"); });
    QPushButton* fromFile = makeSideButton("button", "From a file…");
    fromFile->setToolTip("An Ansible inventory, slurm.conf, topology.conf, an MPI host file, CSV or a plain list");
    connect(fromFile, &QPushButton::clicked, this, &NewEvaluation::chooseInventory);
    auto* ways = new QWidget;
    QHBoxLayout* row = makeRow(10, ways);
    row->addWidget(fromFile);
    row->addWidget(local);
    hosts_->setMaxLength(static_cast<int>(largestPlan.count)); // Qt would cut a long list short without a word.
    inventoryNotes_->hide();
    auto* step = new QWidget;
    QVBoxLayout* column = makeColumn(6, step);
    addQuestion(*column, title_, nullptr, "What the evaluation is called, in the window and in its results.");
    addQuestion(*column, hosts_, ways,
                "Names or ranges, with commas between them. If ssh can log in to a node, feedgauge can: it needs no "
                "root and no package there. Racks can be named afterwards.");
    column->addWidget(inventoryNotes_);
    column->addStretch();
    step->setFocusProxy(title_);
    return step;
}

void NewEvaluation::chooseInventory()
{
    auto* dialog = new QFileDialog(this, "Choose an inventory – feedgauge");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) { takeInventory(pathOf(file)); });
    dialog->open();
}

void NewEvaluation::takeInventory(const std::filesystem::path& file)
{
    stepper_.request([file] { return loadInventory(file); },
                     [this, name = pathText(file.filename())](Inventory inventory) {
                         if (inventory.nodes.empty()) {
                             showText(*problem_, "✕ " + name + " has no hosts. Check whether they are commented out.");
                             return;
                         }
                         problem_->hide();
                         hosts_->setText(qtText(foldHosts(inventory.nodes)));
                         hosts_->setFocus();
                         hosts_->setCursorPosition(0);
                         inventory.notes.resize(std::min<std::size_t>(inventory.notes.size(), 3));
                         showText(*inventoryNotes_,
                                  qtText(plural(inventory.nodes.size(), "node")) + " from " + name +
                                      ". Delete any that should take no part; the rest keep their racks and roles.\n" +
                                      qtText(join(inventory.notes, "\n")));
                         known_ = std::move(inventory.nodes);
                     });
}

QWidget* NewEvaluation::makeCandidatesStep()
{
    QPushButton* add = makeSideButton("link", "Add another");
    connect(add, &QPushButton::clicked, this, [this] {
        addCandidateRow();
        candidates_.back().first->setFocus();
    });
    QHBoxLayout* titles = makeRow(10);
    titles->addWidget(new Line("heading", Tone::Plain, "Name"), 2);
    titles->addWidget(new Line("heading", Tone::Plain, "Folder on every node, or s3://bucket/prefix"), 3);
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(8, content);
    column->addWidget(new Paragraph(
        "text", Tone::Muted,
        "Each must be mounted already, or be a bucket that exists. feedgauge writes only in a "
        "folder of its own there. One is enough for now: a box that arrives next month can be added then."));
    column->addSpacing(6);
    column->addLayout(titles);
    column->addLayout(candidateRows_);
    column->addWidget(add, 0, Qt::AlignLeft);
    column->addStretch();
    addCandidateRow();
    addCandidateRow();
    QWidget* step = makeScrolling(content);
    step->setFocusProxy(candidates_.front().first);
    return step;
}

void NewEvaluation::addCandidateRow()
{
    const QString number = QString::number(candidates_.size() + 1);
    const QChar letter(static_cast<int>('A' + (candidates_.size() % 26)));
    const auto& [name, path] =
        candidates_.emplace_back(makeField("Name " + number, QString("like Vendor ") + letter),
                                 makeField("Folder " + number, QString("like /mnt/vendor-") + letter.toLower()));
    QHBoxLayout* row = makeRow(10);
    row->addWidget(name, 2);
    QHBoxLayout* place = makeRow(10);
    row->addLayout(place, 3);
    place->addWidget(path, 1);
    QLineEdit* endpoint = endpoints_[path] = makeField("Endpoint " + number, "like https://s3.example:9000");
    place->addWidget(endpoint, 1);
    endpoint->hide();
    connect(path, &QLineEdit::textChanged, endpoint,
            [endpoint](const QString& text) { endpoint->setVisible(isBucketPath(text.trimmed().toStdString())); });
    candidateRows_->addLayout(row);
}

QWidget* NewEvaluation::makeWorkloadsStep()
{
    gallery_->tick("screen");
    shrink_->setFixedWidth(90);
    connect(gallery_, &GalleryView::changed, this, &NewEvaluation::estimate);
    connect(shrink_, &QLineEdit::textChanged, this, &NewEvaluation::estimate);
    QHBoxLayout* row = makeRow(10);
    row->addWidget(new Line("heading", Tone::Plain, "Shrink"));
    row->addWidget(shrink_);
    row->addWidget(
        new Line("text", Tone::Muted, "Divides the amounts of data. Try 100 for a small lab or a first try."), 1);
    auto* step = new QWidget;
    QVBoxLayout* column = makeColumn(10, step);
    column->addWidget(gallery_, 1);
    column->addLayout(row);
    step->setFocusProxy(gallery_);
    return step;
}

QWidget* NewEvaluation::makeSavingStep()
{
    QPushButton* choose = makeSideButton("button", "Browse…");
    connect(choose, &QPushButton::clicked, this, &NewEvaluation::browse);
    auto* step = new QWidget;
    QVBoxLayout* column = makeColumn(6, step);
    addQuestion(*column, file_, choose,
                "The plan is a text file that you can change, keep and send. Its runs go into a file beside it, with "
                "the ending .feedgauge. Nothing is run yet.");
    column->addStretch();
    step->setFocusProxy(file_);
    return step;
}

void NewEvaluation::browse()
{
    choosePlanDestination(*this, file(), [this](const std::filesystem::path& chosen) {
        mayReplace_ = chosen;
        file_->setText(pathText(chosen));
        file_->setModified(true);
    });
}

bool NewEvaluation::focusNextPrevChild(bool next)
{
    orderTabsByLayout(*this);
    return QDialog::focusNextPrevChild(next);
}

Answers NewEvaluation::answersSoFar() const
{
    Answers answers{.title = title_->text().toStdString(), .hosts = hosts_->text().toStdString(), .known = known_};
    for (const auto& [name, path] : candidates_) {
        if (!(name->text() + path->text()).trimmed().isEmpty()) {
            answers.candidates.push_back(
                {name->text().toStdString(), path->text().toStdString(), endpoints_.at(path)->text().toStdString()});
        }
    }
    answers.candidates.resize(std::max<std::size_t>(answers.candidates.size(), 1));
    answers.workloads = gallery_->ticked();
    answers.shrink = shrink_->text().toStdString();
    if (steps_->currentIndex() < candidatesStep) {
        answers.candidates = {{"any", "/any"}};
    }
    if (steps_->currentIndex() < workloadsStep) {
        answers.workloads = {{"kind", "block"}};
        answers.shrink.clear();
    }
    return answers;
}

std::string NewEvaluation::textSoFar() const
{
    Answers answers = answersSoFar();
    if (!addWorkloads_ || steps_->currentIndex() < workloadsStep) {
        return starterPlan(answers);
    }
    answers.workloads.clear();
    return addWorkloads_(starterPlan(answers));
}

std::filesystem::path NewEvaluation::file() const
{
    QString text = file_->text().trimmed().isEmpty() ? suggestedFile(title_->text()) : file_->text().trimmed();
    if (text.startsWith("~/")) {
        text.replace(0, 1, QDir::homePath());
    }
    return pathOf(QDir::home().absoluteFilePath(text.endsWith(".toml", Qt::CaseInsensitive) ? text : text + ".toml"));
}

void NewEvaluation::turnTo(int step)
{
    stepper_.cancel();
    steps_->setCurrentIndex(step);
    const int steps = static_cast<int>(headings.size()) - (addWorkloads_ ? 1 : 0);
    progress_->setText(QString("NEW EVALUATION · STEP %1 OF %2").arg(std::min(step + 1, steps)).arg(steps));
    heading_->setText(headings.at(step));
    back_->setVisible(step > 0);
    next_->setText(step == savingStep ? "Create the plan" : "Next");
    problem_->hide();
    if (!file_->isModified()) {
        file_->setText(suggestedFile(title_->text()));
    }
    steps_->currentWidget()->setFocus();
    estimate();
}

void NewEvaluation::turnBy(int by)
{
    const int step = steps_->currentIndex() + by;
    turnTo(step == workloadsStep && addWorkloads_ ? step + by : step);
}

void NewEvaluation::goOn()
{
    const int step = steps_->currentIndex();
    if (stepper_.busy()) {
        return;
    }
    if (step == workloadsStep && gallery_->ticked().empty()) {
        showText(*problem_, "✕ Tick a suite or a workload.");
        return;
    }
    stepper_.request(
        [step, draft = Draft{.file = file(), .text = textSoFar()}, mayReplace = mayReplace_] {
            PlanReading reading = judge(draft, {});
            if (step == savingStep && reading.plan) {
                writePlanFile(draft.file, draft.text,
                              draft.file == mayReplace ? std::nullopt : std::optional<std::string>(""));
            }
            return reading;
        },
        [this, step](const PlanReading& reading) {
            if (reading.problem) {
                showProblem(*reading.problem);
            } else if (step < savingStep) {
                turnBy(1);
            } else {
                accept();
                emit created(reading.draft.file);
            }
        });
}

void NewEvaluation::estimate()
{
    if (steps_->currentIndex() < workloadsStep || gallery_->ticked().empty()) {
        estimator_.cancel();
        estimate_->hide();
        return;
    }
    estimator_.request([draft = Draft{.file = file(), .text = textSoFar()}] { return judge(draft, {}); },
                       [this](const PlanReading& reading) {
                           showText(*estimate_, reading.plan ? estimateOf(*reading.plan) : QString());
                           // On the last step it would wipe out why the plan could not be saved.
                           if (steps_->currentIndex() == workloadsStep) {
                               showText(*problem_, reading.problem ? "✕ " + qtText(reading.problem->cause) : QString());
                           }
                       });
}

void NewEvaluation::showProblem(const PlanProblem& problem)
{
    QLineEdit* field = problem.key == "title" ? title_ : nullptr;
    field = problem.key == "host" ? hosts_ : field;
    field = problem.key == "shrink" ? shrink_ : field;
    if (problem.table && problem.table->name == "candidate") {
        auto filled = candidates_;
        std::erase_if(filled,
                      [](const auto& row) { return (row.first->text() + row.second->text()).trimmed().isEmpty(); });
        const auto& [name, path] = filled.empty() ? candidates_.front() : filled.at(problem.table->index);
        field = problem.key == "path" ? path : name;
        field = problem.key == "endpoint" ? endpoints_.at(path) : field;
    }
    // The reader's words for these speak of TOML, which the user has not seen yet.
    QString text = qtText(problem.cause);
    if (field != nullptr && field->text().trimmed().isEmpty()) {
        text = field->accessibleName() + " is empty. Fill it in, " + field->placeholderText() + ".";
    } else if (problem.key == "name") {
        text.replace(QRegularExpression(R"( on line \d+\.)"), ".");
    }
    showText(*problem_, "✕ " + text);
    if (field != nullptr && field->isVisible()) {
        field->setFocus();
    }
}

} // namespace fg
