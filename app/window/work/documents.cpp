#include "app/window/work/documents.h"

#include "app/window/parts/text.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <QDateTime>
#include <QStandardPaths>

namespace fg {
namespace {

OpenPlan readPlan(const std::filesystem::path& file)
{
    OpenPlan open{.file = file, .plan = loadPlan(file)};
    const std::vector<PlannedRun> runs = schedule(open.plan);
    open.left = {.runs = runs.size(), .time = timeNeeded(open.plan, runs)};
    open.space = spaceNeeded(open.plan);
    return open;
}

OpenPlan readPlanAgainst(const std::filesystem::path& file, const std::filesystem::path& evaluation)
{
    OpenPlan open = readPlan(file);
    try {
        open.left = workLeft(open.plan, evaluation);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the run that follows judges the file, and says why.
    }
    return open;
}

Contents contentsIfAny(const std::filesystem::path& evaluation)
{
    std::error_code unknown;
    return std::filesystem::exists(evaluation, unknown) ? readContents(evaluation) : Contents{};
}

std::filesystem::path newDemoFile()
{
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/feedgauge";
    return pathOf(folder + QDateTime::currentDateTime().toString("'/demo-'yyyy-MM-dd-HHmmss'.feedgauge'"));
}

} // namespace

Documents::Documents()
{
    connect(&opener_, &Background::failed, this, &Documents::failed);
    connect(&refresher_, &Background::failed, this, &Documents::failed);
}

void Documents::open(const std::filesystem::path& file)
{
    std::error_code unknown;
    const std::filesystem::path whole = std::filesystem::absolute(file, unknown);
    if (lowerCase(whole.extension().string()) == ".toml") {
        opener_.request([whole] { return readPlan(whole); }, [this](OpenPlan plan) { adoptPlan(std::move(plan)); });
    } else {
        opener_.request([whole] { return readContents(whole); },
                        [this, whole](Contents contents) { adoptEvaluation(whole, std::move(contents)); });
    }
}

void Documents::rereadPlan(const std::function<void()>& then)
{
    if (!plan_) {
        return;
    }
    opener_.request([file = plan_->file, evaluation = evaluation_] { return readPlanAgainst(file, evaluation); },
                    [this, then](OpenPlan plan) {
                        plan_ = std::move(plan);
                        emit changed();
                        then();
                    });
}

void Documents::beginDemo()
{
    opener_.cancel();
    plan_.reset();
    demo_ = true;
    replace(newDemoFile(), {});
}

void Documents::setEvaluation(const std::filesystem::path& file)
{
    opener_.request([file] { return contentsIfAny(file); },
                    [this, file](Contents contents) { replace(file, std::move(contents)); });
}

void Documents::refresh()
{
    refresher_.request(
        [file = evaluation_, open = plan_] {
            return std::pair(contentsIfAny(file), open ? workLeft(open->plan, file) : WorkLeft{});
        },
        [this](std::pair<Contents, WorkLeft> found) {
            contents_ = std::move(found.first);
            if (plan_) {
                plan_->left = found.second;
            }
            emit changed();
        });
}

QString Documents::title() const
{
    if (plan_ && !plan_->plan.title.empty()) {
        return qtText(plan_->plan.title);
    }
    if (!contents_.title.empty()) {
        return qtText(contents_.title);
    }
    return demo_ ? "This machine" : pathText(evaluation_.stem());
}

void Documents::adoptPlan(OpenPlan plan)
{
    const std::filesystem::path file = plan.file;
    plan_ = std::move(plan);
    demo_ = false;
    replace(std::filesystem::path(file).replace_extension(".feedgauge"), {});
    emit planOpened(file);
}

void Documents::adoptEvaluation(const std::filesystem::path& file, Contents contents)
{
    // A plan stays only with the evaluation that it writes to.
    if (file != evaluation_) {
        plan_.reset();
        demo_ = false;
    }
    replace(file, std::move(contents));
    emit evaluationOpened(file);
}

void Documents::replace(const std::filesystem::path& evaluation, Contents contents)
{
    refresher_.cancel();
    evaluation_ = evaluation;
    contents_ = std::move(contents);
    emit replaced();
    emit changed();
    if (plan_) {
        refresh();
    }
}

} // namespace fg
