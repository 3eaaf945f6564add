#include "app/window/work/documents.h"

#include "app/window/parts/text.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/plan/plan_file.h"

#include <QDateTime>
#include <QStandardPaths>

#include <utility>

namespace fg {
namespace {

std::filesystem::path evaluationBeside(std::filesystem::path plan)
{
    return plan.replace_extension(".feedgauge");
}

Contents contentsIfAny(const std::filesystem::path& evaluation)
{
    std::error_code unknown;
    return std::filesystem::exists(evaluation, unknown) ? readContents(evaluation) : Contents{};
}

/// Taking such a file for a new one would make its runs look lost.
void requireStillThere(const std::filesystem::path& evaluation)
{
    if (std::error_code unknown; !std::filesystem::exists(evaluation, unknown)) {
        throw Error("cannot read " + evaluation.string() +
                    ": it has been moved, renamed or deleted. The runs are in the file, wherever it is now. Open it "
                    "there, or put it back.");
    }
}

std::filesystem::path newDemoFile()
{
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/feedgauge";
    return pathOf(folder + QDateTime::currentDateTime().toString("'/demo-'yyyy-MM-dd-HHmmss'.feedgauge'"));
}

} // namespace

Documents::Documents()
{
    for (const Background* background : {&opener_, &refresher_, &judge_, &saver_}) {
        connect(background, &Background::failed, this, &Documents::failed);
    }
    connect(&saver_, &Background::failed, this, [this] { afterSaving_ = nullptr; });
    pause_.setSingleShot(true);
    pause_.setInterval(300);
    connect(&pause_, &QTimer::timeout, this, [this] { judgeDraft(); });
}

void Documents::open(const std::filesystem::path& file)
{
    std::error_code unknown;
    const std::filesystem::path whole = std::filesystem::absolute(file, unknown);
    if (lowerCase(whole.extension().string()) == ".toml") {
        opener_.request([whole] { return judge(readDraft(whole), {}); },
                        [this, whole](PlanReading reading) {
                            adoptPlan(std::move(reading), evaluationBeside(whole));
                            emit planOpened(whole);
                        });
    } else {
        opener_.request([whole] { return readContents(whole); },
                        [this, whole](Contents contents) { adoptEvaluation(whole, std::move(contents)); });
    }
}

void Documents::rereadPlan(const Then& then)
{
    if (!draft_) {
        return;
    }
    if (draft_->isModified() || !draft_->onDisk) {
        save([this, then] { rereadPlan(then); });
        return;
    }
    pause_.stop();
    judge_.request([file = draft_->file, evaluation = evaluation_] { return judge(readDraft(file), evaluation); },
                   [this, then](PlanReading reading) {
                       draft_ = reading.draft;
                       takeVerdict(std::move(reading), then);
                   });
}

void Documents::draftStoredPlan()
{
    opener_.request([evaluation = evaluation_] { return judge(storedDraft(evaluation), evaluation); },
                    [this](PlanReading reading) {
                        setDraft(std::move(reading));
                        emit changed();
                    });
}

void Documents::edit(std::string text)
{
    if (draft_ && draft_->text != text) {
        draft_->text = std::move(text);
        judge_.cancel();
        follower_.cancel();
        pause_.start();
        emit draftChanged();
    }
}

void Documents::judgeDraft(const Then& then)
{
    pause_.stop();
    if (draft_) {
        judge_.request([draft = *draft_, evaluation = evaluation_] { return judge(draft, evaluation); },
                       [this, then](PlanReading reading) { takeVerdict(std::move(reading), then); });
    }
}

void Documents::takeVerdict(PlanReading reading, const Then& then)
{
    problem_ = std::move(reading.problem);
    if (reading.plan) {
        plan_ = std::move(reading.plan);
        emit changed();
    }
    emit draftChanged();
    if (then && problem_) {
        emit failed(qtText(problem_->message));
    } else if (then) {
        then();
    }
}

void Documents::save(const Then& then)
{
    if (saver_.busy()) {
        afterSaving_ = [this, then] { save(then); };
    } else if (draft_) {
        write(draft_->file, draft_->onDisk.value_or(""), then);
    }
}

void Documents::saveAs(const std::filesystem::path& file, const Then& then)
{
    if (saver_.busy()) {
        afterSaving_ = [this, file, then] { saveAs(file, then); };
    } else if (draft_) {
        write(file, std::nullopt, then);
    }
}

void Documents::write(const std::filesystem::path& file, const std::optional<std::string>& expected, const Then& then)
{
    follower_.cancel();
    saver_.request(
        [file, expected, draft = *draft_, evaluation = evaluation_] {
            const std::string bytes = encodedLike(draft.text, draft.onDisk.value_or(""));
            writePlanFile(file, bytes, expected);
            const Draft saved{.file = file, .onDisk = bytes, .savedText = draft.text};
            return std::pair(saved, passTermsOn(saved, evaluation));
        },
        [this, then, number = draftNumber_](const std::pair<Draft, std::string>& outcome) {
            const Then next = std::exchange(afterSaving_, nullptr);
            if (number != draftNumber_) {
                return;
            }
            noteSaved(outcome.first);
            if (!outcome.second.empty()) {
                emit failed(qtText(outcome.second));
            }
            refresh();
            for (const Then& each : {then, next}) {
                if (each) {
                    each();
                }
            }
        });
}

void Documents::noteSaved(const Draft& saved)
{
    const bool moved = saved.file != draft_->file;
    // Runs and terms that there are stay together. Without any, the evaluation goes along with the plan.
    const bool takesEvaluation = moved && contents_.candidates.empty() && evaluation_ == evaluationBeside(draft_->file);
    draft_ = Draft{saved.file, draft_->text, saved.onDisk, saved.savedText};
    if (takesEvaluation) {
        replace(evaluationBeside(saved.file), {});
    }
    if (moved) {
        judgeDraft();
    }
    emit draftChanged();
}

void Documents::reload()
{
    if (draft_ && draft_->onDisk) {
        opener_.request([file = draft_->file] { return readDraft(file); },
                        [this](Draft read) {
                            draft_ = std::move(read);
                            emit draftChanged();
                            judgeDraft();
                        });
    }
}

void Documents::followFile()
{
    if (draft_ && draft_->onDisk && !draft_->isModified() && !saver_.busy()) {
        follower_.request([file = draft_->file] { return readDraft(file); },
                          [this](Draft read) {
                              // Whatever is being judged was asked for by the user, and must get its answer.
                              if (read.onDisk != draft_->onDisk && !judge_.busy()) {
                                  draft_ = std::move(read);
                                  emit draftChanged();
                                  judgeDraft();
                              }
                          });
    }
}

void Documents::beginDemo()
{
    opener_.cancel();
    dropDraft();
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
        [file = evaluation_, open = plan_, hadRuns = !contents_.candidates.empty()] {
            if (hadRuns) {
                requireStillThere(file);
            }
            return std::pair(contentsIfAny(file), open ? workLeft(open->plan, file) : WorkLeft{});
        },
        [this, text = plan_ ? plan_->plan.text : ""](std::pair<Contents, WorkLeft> found) {
            contents_ = std::move(found.first);
            if (plan_ && plan_->plan.text == text) {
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

void Documents::adoptPlan(PlanReading reading, const std::filesystem::path& evaluation)
{
    setDraft(std::move(reading));
    replace(evaluation, {});
}

void Documents::setDraft(PlanReading reading)
{
    dropDraft();
    draft_ = std::move(reading.draft);
    plan_ = std::move(reading.plan);
    problem_ = std::move(reading.problem);
    emit draftReplaced();
    emit draftChanged();
}

void Documents::dropDraft()
{
    pause_.stop();
    judge_.cancel();
    follower_.cancel();
    ++draftNumber_;
    draft_.reset();
    plan_.reset();
    problem_.reset();
    allowed_.clear();
    demo_ = false;
    emit draftReplaced();
    emit draftChanged();
}

void Documents::adoptEvaluation(const std::filesystem::path& file, Contents contents)
{
    // A plan stays only with the evaluation that it writes to.
    if (file != evaluation_) {
        dropDraft();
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
    if (draft_) {
        refresh();
    }
}

} // namespace fg
