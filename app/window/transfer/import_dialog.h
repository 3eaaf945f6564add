#pragma once

#include "app/window/transfer/transfer_dialog.h"
#include "core/transfer/import.h"

namespace fg {

class Documents;
class Picker;

/// Shows what other tools' results hold, asks whose they are, and imports them into the open evaluation or a new one.
class ImportDialog : public TransferDialog {
    Q_OBJECT

public:
    ImportDialog(QWidget& parent, const Documents& documents, const std::vector<std::filesystem::path>& sources);

signals:
    /// While it holds the evaluation's lock.
    void writingChanged(bool writing);
    void imported(const std::filesystem::path& evaluation);
    void runWanted(fg::RunId run);
    void claimsWanted();
    void stallWanted();

private:
    void makeForm(const Documents& documents);
    void showPreview(doc::Blocks blocks);
    void store();
    void showOutcome(const ImportOutcome& outcome);
    [[nodiscard]] ImportRequest request() const;
    [[nodiscard]] std::filesystem::path evaluation() const;

    /// Empty when none is open.
    std::filesystem::path open_;
    std::shared_ptr<ImportPreview> preview_ = std::make_shared<ImportPreview>();
    Picker* known_;
    QLineEdit* candidate_;
    QLineEdit* workload_;
    QLineEdit* file_;
};

} // namespace fg
