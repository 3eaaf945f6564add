#include "app/window/transfer/export_dialog.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLineEdit>

namespace fg {
namespace {

constexpr int widestPicker = 700;

QCheckBox* makeCheck(const QString& text)
{
    auto* box = new QCheckBox(text);
    setRole(*box, "check");
    return box;
}

void offerNames(Picker& picker, std::string_view forAll, std::span<const ExportOffers::Entry> runs,
                std::string ExportOffers::Entry::* name)
{
    QStringList names;
    for (const ExportOffers::Entry& run : runs) {
        names << qtText(run.*name);
    }
    names.removeDuplicates();
    std::vector<PickerItem> items{{qtText(forAll), {}}};
    for (const QString& each : names) {
        items.push_back({each, each});
    }
    picker.setItems(items, picker.currentData());
}

std::optional<std::string> chosenIn(const Picker& picker)
{
    return picker.isHidden() || picker.currentIndex() < 1
               ? std::nullopt
               : std::optional(picker.currentData().toString().toStdString());
}

} // namespace

ExportDialog::ExportDialog(QWidget& parent, std::filesystem::path evaluation, std::string_view format,
                           std::optional<RunId> run)
    : TransferDialog(parent, "Export", shortPathText(evaluation), Order::FormFirst),
      evaluation_(std::move(evaluation)),
      grid_(new QGridLayout(&form())),
      format_(new Picker("Format", widestPicker, "fieldPicker")),
      help_(new Paragraph("text", Tone::Muted)),
      candidate_(new Picker("Candidate", widestPicker, "fieldPicker")),
      workload_(new Picker("Workload", widestPicker, "fieldPicker")),
      scale_(new Picker("Scale", widestPicker, "fieldPicker")),
      run_(new Picker("Run", widestPicker, "fieldPicker")),
      ticks_(makeCheck("Tick by tick")),
      nodes_(makeCheck("Node by node")),
      path_(makeTransferField("Directory", "Leave empty for the candidate's own path")),
      file_(makeTransferField("Save as"))
{
    resize(size().boundedTo({760, 620}));
    makeForm();
    std::vector<PickerItem> formats;
    for (const ExportFormat& each : exportFormats()) {
        formats.push_back({qtText(each.title), qtText(each.name)});
    }
    format_->setItems(formats, qtText(format));
    read(
        "Reading…",
        [offers = offers_, file = evaluation_](const std::stop_token& /*stop*/, const FileJob::Progress& /*progress*/) {
            *offers = readExportOffers(file);
            return std::string();
        },
        [this, run] {
            showFormat();
            offerRuns(run ? QVariant::fromValue<qlonglong>(*run) : QVariant());
            form().show();
            offer("Export", [this] { write(); });
            format_->setFocus();
        });
}

void ExportDialog::makeForm()
{
    QPushButton* choose = makeButton("smallButton", "Browse…");
    grid_->setContentsMargins({});
    grid_->setSpacing(8);
    grid_->setColumnMinimumWidth(0, 84);
    grid_->setColumnStretch(1, 1);
    addRow("Format", {format_});
    addRow({}, {help_});
    for (Picker* picker : {candidate_, workload_, scale_, run_}) {
        addRow(picker->accessibleName(), {picker});
    }
    addRow("Detail", {nodes_, ticks_});
    addRow(path_->accessibleName(), {path_});
    addRow(file_->accessibleName(), {file_, choose});

    connect(format_, &QComboBox::activated, this, &ExportDialog::showFormat);
    for (const Picker* picker : {candidate_, workload_, scale_}) {
        connect(picker, &QComboBox::activated, this, [this] { offerRuns(run_->currentData()); });
    }
    connect(choose, &QPushButton::clicked, this, &ExportDialog::browse);
}

void ExportDialog::addRow(const QString& label, std::initializer_list<QWidget*> fields)
{
    const int row = static_cast<int>(labels_.size());
    QHBoxLayout* line = makeRow(10);
    const bool areChecks = qobject_cast<QCheckBox*>(*fields.begin()) != nullptr;
    for (QWidget* field : fields) {
        line->addWidget(field, line->count() == 0 && !areChecks ? 1 : 0);
    }
    if (areChecks) {
        line->addStretch();
    }
    labels_.emplace_back(new Line("strong", Tone::Plain, label), *fields.begin());
    grid_->addWidget(labels_.back().first, row, 0);
    grid_->addLayout(line, row, 1);
}

const ExportFormat& ExportDialog::format() const
{
    return exportFormats()[static_cast<std::size_t>(format_->currentIndex())];
}

void ExportDialog::showFormat()
{
    const HeededOptions& heeds = format().heeds;
    help_->setText(qtText(format().help));
    offerNames(*candidate_, format().withoutCandidate, offers_->runs, &ExportOffers::Entry::candidate);
    offerNames(*workload_, "All", offers_->runs, &ExportOffers::Entry::workload);
    offerNames(*scale_, "All", offers_->runs, &ExportOffers::Entry::scale);
    candidate_->setVisible(heeds.candidate);
    workload_->setVisible(heeds.workload);
    scale_->setVisible(heeds.workload);
    run_->setVisible(heeds.run);
    ticks_->setVisible(heeds.ticks);
    nodes_->setVisible(heeds.nodes);
    path_->setVisible(heeds.path);
    for (const auto& [label, field] : labels_) {
        label->setHidden(field->isHidden() && field->testAttribute(Qt::WA_WState_ExplicitShowHide));
    }
    offerRuns(run_->currentData());
    file_->setText(shortPathText(offers_->names.at(static_cast<std::size_t>(format_->currentIndex()))));
    page().setBlocks({});
    job().dismiss();
}

void ExportDialog::offerRuns(const QVariant& chosen)
{
    const ExportOptions wanted = options();
    std::vector<PickerItem> items{{"All", {}}};
    for (const ExportOffers::Entry& run : offers_->runs) {
        if (wanted.candidate.value_or(run.candidate) == run.candidate &&
            wanted.workload.value_or(run.workload) == run.workload && wanted.scale.value_or(run.scale) == run.scale &&
            items.back().value != QVariant::fromValue<qlonglong>(run.id)) {
            items.push_back({qtText(run.label), QVariant::fromValue<qlonglong>(run.id)});
        }
    }
    run_->setItems(items, chosen);
}

ExportOptions ExportDialog::options() const
{
    const HeededOptions& heeds = format().heeds;
    const std::string path = path_->text().trimmed().toStdString();
    return {.candidate = chosenIn(*candidate_),
            .workload = chosenIn(*workload_),
            .scale = chosenIn(*scale_),
            .run = chosenIn(*run_) ? std::optional<RunId>(run_->currentData().toLongLong()) : std::nullopt,
            .ticks = heeds.ticks && ticks_->isChecked(),
            .nodes = heeds.nodes && nodes_->isChecked(),
            .path = heeds.path && !path.empty() ? std::optional(path) : std::nullopt};
}

void ExportDialog::browse()
{
    chooseExportDestination(*this, qtText(format().title), fileIn(*file_),
                            [this](const std::filesystem::path& file) { file_->setText(shortPathText(file)); });
}

void ExportDialog::write()
{
    const ExportTask task{.evaluation = evaluation_, .output = fileIn(*file_), .options = options()};
    page().setBlocks({});
    if (task.output.empty()) {
        job().refuse("Save as is empty. Name the file to write.");
        file_->setFocus();
        return;
    }
    const auto sentences = std::make_shared<std::vector<std::string>>();
    const auto names = std::make_shared<std::vector<std::filesystem::path>>();
    perform(
        "Exporting…", "Cancelled. No file was left.",
        [sentences, names, task, format = format()](const std::stop_token& stop, const FileJob::Progress& progress) {
            *sentences = exportAs(format, {task.evaluation, task.output, task.options, stop, progress});
            *names = freeExportNames(task.evaluation);
            return std::string();
        },
        [this, sentences, names] {
            offers_->names = *names;
            doc::Blocks blocks{doc::Text{.text = sentences->front(), .tone = doc::Tone::Good}};
            if (sentences->size() > 1) {
                blocks.emplace_back(doc::List{{sentences->begin() + 1, sentences->end()}});
            }
            page().setBlocks(std::move(blocks));
            markDone();
        });
}

} // namespace fg
