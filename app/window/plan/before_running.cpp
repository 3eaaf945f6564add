#include "app/window/plan/before_running.h"

#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/plan/saving.h"
#include "core/measure/text.h"

namespace fg {

void withCommandsAllowed(QWidget& parent, Documents& documents, const PlanReady& then)
{
    if (documents.plan()) {
        withCommandsAllowed(parent, documents, *documents.plan(), then);
    }
}

void withCommandsAllowed(QWidget& parent, Documents& documents, const OpenPlan& open, const PlanReady& then)
{
    if (open.commands.empty() || open.commands == documents.allowedCommands()) {
        then(open.plan, open.commands);
        return;
    }
    auto* question = new Question(&parent,
                                  {.heading = "Allow what this plan asks for?",
                                   .body = "The plan would do the following, here or on the nodes. Allow that only if "
                                           "you know what is listed, or trust whoever wrote the plan.",
                                   .accept = "Allow",
                                   .decline = "Don't run"},
                                  makeListing("Commands", open.commands));
    QObject::connect(question, &QDialog::accepted, &parent, [&documents, shown = open, then] {
        documents.allowCommands(shown.commands);
        then(shown.plan, shown.commands);
    });
    question->open();
}

void whenReadyToRun(QWidget& parent, Documents& documents, const PlanReady& then)
{
    const auto reread = [&parent, &documents, then] {
        documents.rereadPlan([&parent, &documents, then] { withCommandsAllowed(parent, documents, then); });
    };
    if (documents.draft() && !documents.draft()->onDisk) {
        savePlanAs(parent, documents, reread);
    } else {
        reread();
    }
}

} // namespace fg
