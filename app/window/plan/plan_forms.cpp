#include "app/window/plan/plan_forms.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/plan/gallery_view.h"
#include "app/window/plan/scenario_offers.h"
#include "app/window/plan/table_form.h"
#include "app/window/plan/table_list.h"
#include "core/measure/text.h"
#include "core/plan/editing.h"
#include "core/plan/term_fields.h"
#include "core/terms/tables.h"

#include <QButtonGroup>
#include <QMenu>
#include <QStackedWidget>

#include <array>
#include <utility>

namespace fg {
namespace {

struct Tab {
    const char* title;
    /// The tables that it lists, if any.
    std::string_view table;
};

constexpr auto tabs = std::to_array<Tab>({{"Nodes", "node"},
                                          {"Candidates", "candidate"},
                                          {"Workloads", "workload"},
                                          {"Scenarios", "scenario"},
                                          {"Requirements", "requirement"},
                                          {"Terms", ""},
                                          {"Options", ""},
                                          {"Check", ""}});
constexpr int termsTab = 5;
constexpr int optionsTab = 6;
constexpr int checkTab = 7;

int tabOf(const TableRef& table)
{
    const auto* own = std::ranges::find(tabs, table.name == "reach" ? "node" : table.name, &Tab::table);
    if (own != tabs.end() && !table.name.empty()) {
        return static_cast<int>(own - tabs.begin());
    }
    return termTable(table.name) != nullptr ? termsTab : optionsTab;
}

QWidget* makeRackLine(const Rack& rack)
{
    const std::string hosts = rack.hosts.size() <= 3 ? join(rack.hosts, ", ")
                                                     : rack.hosts[0] + ", " + rack.hosts[1] + " … " + rack.hosts.back();
    const std::string storage = rack.storageNodes > 0 ? " (" + std::to_string(rack.storageNodes) + " storage)" : "";
    auto* line = new QWidget;
    QHBoxLayout* row = makeRow(10, line);
    auto* name = new Line("heading", Tone::Plain, rack.name.empty() ? "No rack" : qtText("Rack " + rack.name));
    name->setFixedWidth(128);
    row->addWidget(name);
    row->addWidget(new Line("text", Tone::Muted, qtText(plural(rack.hosts.size(), "node") + storage + ": " + hosts)),
                   1);
    return line;
}

} // namespace

PlanForms::PlanForms(PlanModel& model, Documents& documents, QWidget* check)
    : model_(&model),
      documents_(&documents),
      tabs_(new QButtonGroup(this)),
      sheets_(new QStackedWidget),
      paused_(new Paragraph("text", Tone::Warning))
{
    QFrame* bar = makeFrame("panel");
    QHBoxLayout* row = makeRow(0, bar);
    row->setContentsMargins(2, 2, 2, 2);
    for (QWidget* sheet : {makeNodes(), makeCandidates(), makeWorkloads(), makeScenarios(), makeRequirements(),
                           makeOtherTerms(), makeOptions(), check}) {
        const int index = sheets_->addWidget(sheet);
        QPushButton* tab = makeButton("segment", "");
        tab->setAccessibleName(tabs.at(index).title);
        tab->setCheckable(true);
        tabs_->addButton(tab, index);
        row->addWidget(tab);
    }
    QVBoxLayout* column = makeColumn(10, this);
    column->addWidget(bar);
    column->addWidget(paused_);
    column->addWidget(sheets_, 1);
    turnTo(0);

    connect(tabs_, &QButtonGroup::idClicked, this, &PlanForms::turnTo);
    connect(model_, &PlanModel::changed, this, &PlanForms::follow);
    connect(documents_, &Documents::changed, this, &PlanForms::showRacks);
    connect(documents_, &Documents::draftReplaced, this, [this] {
        for (const auto& [name, list] : lists_) {
            list->startOver();
        }
        if (!turnToProblem(false)) {
            turnTo(0);
        }
    });
    follow();
    showRacks();
}

QWidget* PlanForms::makeNodes()
{
    auto* racks = new QWidget;
    racks->setAccessibleName("Racks");
    racks_ = makeColumn(4, racks);
    racks_->setContentsMargins(15, 0, 0, 0);
    QFrame* reach = makeFrame("panel");
    QVBoxLayout* form = makeColumn(0, reach);
    form->setContentsMargins(14, 12, 12, 12);
    form->addWidget(forms_["reach"] = new TableForm(*model_, {"reach"}));
    auto* above = new QWidget;
    QVBoxLayout* column = makeColumn(10, above);
    column->addWidget(racks);
    column->addWidget(reach);
    return makeList("node", 3, above, "Add nodes", [this] { addTable("node", {"host = \"\""}); });
}

QWidget* PlanForms::makeCandidates()
{
    return makeList(
        "candidate", 3,
        new Paragraph("text", Tone::Muted, "The storage to compare. Add one at any time, and only its runs are made."),
        "Add a candidate", [this] { addTable("candidate", {"name = \"\"", "path = \"\""}); });
}

QWidget* PlanForms::makeWorkloads()
{
    return makeList("workload", 1,
                    new Paragraph("text", Tone::Muted,
                                  "An empty field has the value in grey. Several values, like 1, 8, 64, make a sweep."),
                    "Add workloads…", [this] { askForWorkloads(); });
}

QWidget* PlanForms::makeScenarios()
{
    TableList* list = lists_["scenario"] = new TableList(*model_, "scenario", 1);
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(10, content);
    column->setContentsMargins(0, 0, 2, 0);
    column->addWidget(
        makeScenarioOffers(*model_, [this, list] { list->reveal(model_->outline().count("scenario") - 1, {}); }));
    column->addWidget(list);
    column->addStretch();
    return makeScrolling(content);
}

QWidget* PlanForms::makeRequirements()
{
    return makeList("requirement", 1,
                    new Paragraph("text", Tone::Muted,
                                  "Limits that every candidate must keep. The report says whether each was set before "
                                  "the runs or after them."),
                    "Add a requirement", [this] { addTerm(requirementTable()); });
}

QWidget* PlanForms::makeOtherTerms()
{
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(10, content);
    column->setContentsMargins(0, 0, 2, 0);
    column->addWidget(new Paragraph("text", Tone::Muted,
                                    "Claims, prices and the report's words. None is needed to run, and all can also be "
                                    "entered later, on Decide and Report."));
    QPushButton* button = makeButton("button", "Add a term…");
    connect(button, &QPushButton::clicked, this, [this, button] { askForTerm(*button); });
    column->addWidget(button, 0, Qt::AlignLeft);
    for (const TermTable* table : termTables()) {
        if (const std::string name(table->name); tabOf({name}) == termsTab) {
            column->addWidget(groups_[name] = new QWidget);
            QVBoxLayout* group = makeColumn(4, groups_[name]);
            group->addWidget(new Line("small", Tone::Muted, qtText(std::string(table->label))));
            group->addWidget(lists_[name] = new TableList(*model_, name, 0));
        }
    }
    column->addStretch();
    return makeScrolling(content);
}

QWidget* PlanForms::makeOptions()
{
    auto* above = new QWidget;
    QVBoxLayout* column = makeColumn(10, above);
    const auto addPanel = [&](std::initializer_list<const char*> names) {
        QFrame* panel = makeFrame("panel");
        QVBoxLayout* forms = makeColumn(6, panel);
        forms->setContentsMargins(14, 12, 12, 12);
        for (const char* name : names) {
            forms->addWidget(forms_[name] = new TableForm(*model_, {name}));
        }
        column->addWidget(panel);
    };
    addPanel({"", "run", "ssh"});
    column->addWidget(new Line("heading", Tone::Plain, "Telemetry"));
    addPanel({"telemetry"});
    column->addWidget(new Paragraph("text", Tone::Muted,
                                    "An endpoint is a page of Prometheus metrics, such as an appliance's own. One node "
                                    "reads it during each run."));
    return makeList("endpoint", 1, above, "Add an endpoint",
                    [this] { addTable("endpoint", {"name = \"\"", "url = \"\""}); });
}

QWidget* PlanForms::makeList(const std::string& name, std::size_t fewEnoughToOpen, QWidget* above,
                             const QString& adding, const std::function<void()>& add)
{
    QPushButton* button = makeButton("button", adding);
    connect(button, &QPushButton::clicked, this, add);
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(10, content);
    column->setContentsMargins(0, 0, 2, 0);
    column->addWidget(above);
    column->addWidget(lists_[name] = new TableList(*model_, name, fewEnoughToOpen));
    column->addWidget(button, 0, Qt::AlignLeft);
    column->addStretch();
    return makeScrolling(content);
}

void PlanForms::addTable(const std::string& name, const std::vector<std::string>& lines)
{
    const std::size_t index = model_->outline().count(name);
    model_->apply([&](const std::string& text) { return withTable(text, name, lines); });
    lists_.at(name)->reveal(index, {});
}

void PlanForms::addTerm(const TermTable& table)
{
    const std::string name(table.name);
    if (table.identity.empty() && model_->outline().count(name) > 0) {
        lists_.at(name)->reveal(0, {});
    } else {
        addTable(name, linesOfNewTerm(table, model_->names()));
    }
}

void PlanForms::askForTerm(QWidget& below)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    setRole(*menu, "menu");
    for (const TermTable* table : termTables()) {
        if (groups_.contains(std::string(table->name))) {
            menu->addAction(qtText(std::string(table->label)), this, [this, table] { addTerm(*table); })
                ->setToolTip(literalToolTip(qtText(std::string(table->help))));
        }
    }
    menu->popup(below.mapToGlobal(below.rect().bottomLeft()));
}

void PlanForms::askForWorkloads()
{
    auto* view = new GalleryView;
    view->setMinimumHeight(400);
    auto* question = new Question(this,
                                  {.heading = "Add workloads",
                                   .body = "Tick any number, from any stage. Each setting can be changed afterwards.",
                                   .accept = "Add",
                                   .decline = "Cancel"},
                                  view);
    connect(question, &QDialog::accepted, this, [this, view] {
        const std::size_t first = model_->outline().count("workload");
        model_->apply([view](std::string text) {
            for (const Offer& offer : view->ticked()) {
                text = withWorkload(text, offer);
            }
            return text;
        });
        lists_.at("workload")->reveal(first, {});
    });
    question->open();
}

void PlanForms::turnTo(int tab)
{
    tabs_->button(tab)->setChecked(true);
    sheets_->setCurrentIndex(tab);
    setFocusProxy(tabs_->button(tab));
}

void PlanForms::turnToCheck()
{
    turnTo(checkTab);
}

void PlanForms::turnToWorkload(std::size_t index)
{
    turnTo(tabOf({"workload", index}));
    lists_.at("workload")->reveal(index, {});
}

bool PlanForms::turnToProblem(bool focus)
{
    const std::optional<PlanProblem>& problem = documents_->problem();
    if (!problem || !problem->table || !model_->isToml()) {
        return false;
    }
    const auto& [name, index] = *problem->table;
    turnTo(tabOf(*problem->table));
    if (focus && lists_.contains(name)) {
        lists_.at(name)->reveal(index, problem->key);
    } else if (focus && forms_.contains(name)) {
        forms_.at(name)->focusField(problem->key);
    }
    return lists_.contains(name) || forms_.contains(name);
}

void PlanForms::setLocked(bool locked)
{
    locked_ = locked;
    follow();
}

void PlanForms::follow()
{
    const std::optional<PlanProblem>& problem = documents_->problem();
    for (int index = 0; index < sheets_->count(); ++index) {
        const bool isAtFault = problem && problem->table && tabOf(*problem->table) == index;
        tabs_->button(index)->setText(QString(isAtFault ? "✕ " : "") + tabs.at(index).title);
        sheets_->widget(index)->setEnabled(index == checkTab || (model_->isToml() && !locked_));
    }
    for (const auto& [name, group] : groups_) {
        group->setHidden(model_->outline().count(name) == 0);
    }
    if (locked_) {
        showText(*paused_, "! This plan is running. Stop it on Run to change it.");
    } else {
        showText(*paused_, model_->isToml() ? "" : "! The forms wait until the text is TOML again.");
    }
}

void PlanForms::showRacks()
{
    constexpr std::size_t mostLines = 8;
    const std::vector<Rack> racks = documents_->plan() ? racksOf(documents_->plan()->plan) : std::vector<Rack>();
    if (std::exchange(shownRacks_, racks) == racks) {
        return;
    }
    clearLayout(*racks_);
    for (const Rack& rack : std::span(racks).first(std::min(racks.size(), mostLines))) {
        racks_->addWidget(makeRackLine(rack));
    }
    if (racks.size() > mostLines) {
        racks_->addWidget(
            new Line("text", Tone::Muted, qtText("and " + plural(racks.size() - mostLines, "more rack"))));
    }
}

} // namespace fg
