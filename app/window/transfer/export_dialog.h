#pragma once

#include "app/window/transfer/transfer_dialog.h"
#include "core/transfer/export_offers.h"

class QCheckBox;
class QGridLayout;

namespace fg {

class Picker;

/// Offers every format of `feedgauge export`, with the options that each heeds. It stays open for the next one.
class ExportDialog : public TransferDialog {
public:
    /// It starts with this format, or else the first, and with this run, or else all.
    ExportDialog(QWidget& parent, std::filesystem::path evaluation, std::string_view format = {},
                 std::optional<RunId> run = {});

private:
    void makeForm();
    void addRow(const QString& label, std::initializer_list<QWidget*> fields);
    void showFormat();
    void offerRuns(const QVariant& chosen);
    void browse();
    void write();
    [[nodiscard]] const ExportFormat& format() const;
    [[nodiscard]] ExportOptions options() const;

    std::filesystem::path evaluation_;
    std::shared_ptr<ExportOffers> offers_ = std::make_shared<ExportOffers>();
    QGridLayout* grid_;
    Picker* format_;
    Paragraph* help_;
    Picker* candidate_;
    Picker* workload_;
    Picker* scale_;
    Picker* run_;
    QCheckBox* ticks_;
    QCheckBox* nodes_;
    QLineEdit* path_;
    QLineEdit* file_;
    /// Each label, with the field without which it is hidden.
    std::vector<std::pair<QWidget*, QWidget*>> labels_;
};

} // namespace fg
