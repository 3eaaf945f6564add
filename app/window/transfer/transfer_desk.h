#pragma once

#include "core/record/run.h"

#include <QWidget>

#include <filesystem>

namespace fg {

class Documents;
class FileJob;
class PlanAdder;
class Runner;

/// Tells files apart by their content, and leads each to its dialog. It shows only while telling them apart takes long.
class TransferDesk : public QWidget {
    Q_OBJECT

public:
    using Files = std::vector<std::filesystem::path>;

    TransferDesk(Documents& documents, const Runner& runner);

    /// Files and folders of any kinds.
    void take(const Files& files);
    void exportEvaluation();
    void saveSources(RunId run);

signals:
    void documentWanted(const std::filesystem::path& file);
    void runWanted(fg::RunId run);
    void claimsWanted();
    void stallWanted();
    void workloadWanted(std::size_t index);
    /// While an import holds the evaluation's lock.
    void writingChanged(bool writing);
    void failed(const QString& message);

private:
    void lead(const Files& documents, const Files& results, const Files& workloads);
    void importResults(const Files& results, const Files& workloadsAfter);
    void addWorkloads(const Files& workloads);

    Documents* documents_;
    const Runner* runner_;
    FileJob* sorter_;
    PlanAdder* adder_;
};

} // namespace fg
