#include "app/window/transfer/convert_dialog.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/work/documents.h"
#include "core/store/last_plan.h"

#include <QClipboard>
#include <QGridLayout>
#include <QGuiApplication>
#include <QLineEdit>

namespace fg {
namespace {

constexpr int variablesInARow = 4;
/// More would leave the page no room. The others can be set on Plan.
constexpr int mostVariables = 20;

struct Converted {
    PlanAdditions additions;
    doc::Blocks blocks;
    std::string tables;
    bool hasStoredPlan = false;
};

} // namespace

ConvertDialog::ConvertDialog(QWidget& parent, const Documents& documents,
                             const std::vector<std::filesystem::path>& sources)
    : TransferDialog(parent, "Add workloads to the plan", namesOf(sources)),
      request_{.files = sources},
      hasDraft_(documents.draft().has_value())
{
    if (hasDraft_ && documents.draft()->onDisk) {
        request_.planFolder = documents.draft()->file.parent_path();
    }
    if (!hasDraft_ && !documents.isDemo() && !documents.contents().candidates.empty()) {
        evaluation_ = documents.evaluation();
    }
    addLink("Copy the TOML", [this] { QGuiApplication::clipboard()->setText(tables_); });
    convert();
}

void ConvertDialog::convert()
{
    const auto found = std::make_shared<Converted>();
    read(
        "Reading…",
        [found, request = request_, evaluation = evaluation_](const std::stop_token& stop,
                                                              const FileJob::Progress& progress) {
            found->additions = readAdditions(request, stop, progress);
            found->blocks = blocksOf(found->additions);
            found->tables = withAdditions({}, found->additions).text;
            found->hasStoredPlan = !evaluation.empty() && !lastPlanOf(evaluation).empty();
            return std::string();
        },
        [this, found] {
            const ReceivingPlan otherwise = found->hasStoredPlan ? ReceivingPlan::Stored : ReceivingPlan::New;
            tables_ = qtText(found->tables);
            showAdditions(found->additions, std::move(found->blocks), hasDraft_ ? ReceivingPlan::Open : otherwise);
        });
}

void ConvertDialog::showAdditions(const PlanAdditions& additions, doc::Blocks blocks, ReceivingPlan plan)
{
    page().setBlocks(std::move(blocks));
    const Then add = [this, additions, plan] {
        accept();
        emit additionWanted(additions, plan);
    };
    offer(plan == ReceivingPlan::New ? "Begin a plan with this…" : "Add to the plan",
          tables_.isEmpty() ? nullptr : add);
    if (form().layout() == nullptr) {
        page().setFocus();
        askForVariables(additions.variables);
    }
}

void ConvertDialog::askForVariables(const std::vector<std::string>& names)
{
    auto* grid = new QGridLayout(&form());
    grid->setContentsMargins({});
    grid->setSpacing(8);
    grid->addWidget(new Line("strong", Tone::Plain, "The job's variables"), 0, 0, 1, -1);
    for (int index = 0; index < std::min<std::ptrdiff_t>(std::ssize(names), mostVariables); ++index) {
        const std::string& name = names[index];
        QLineEdit* field = makeTransferField(qtText(name), "not set");
        grid->addWidget(new Line("text", Tone::Muted, qtText(name)), 1 + (index / variablesInARow),
                        2 * (index % variablesInARow));
        grid->addWidget(field, 1 + (index / variablesInARow), (2 * (index % variablesInARow)) + 1);
        connect(field, &QLineEdit::textChanged, this, [this, name](const QString& value) {
            request_.variables[name] = value.trimmed().toStdString();
            offer("Convert with these values", [this] { convert(); });
        });
    }
    form().setVisible(!names.empty());
}

} // namespace fg
