#include "app/window/plan/before_running.h"

#include "app/window/parts/look.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/plan/saving.h"
#include "core/measure/text.h"

#include <QFontDatabase>
#include <QTextEdit>

namespace fg {
namespace {

QWidget* makeListing(const std::vector<std::string>& commands)
{
    auto* listing = new QTextEdit;
    setRole(*listing, "editor");
    listing->setAccessibleName("Commands");
    listing->setReadOnly(true);
    listing->setTabChangesFocus(true);
    listing->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    listing->document()->setDefaultFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    listing->setPlainText(qtText(join(commands, "\n\n")));
    listing->setMinimumWidth(620);
    return listing;
}

} // namespace

void withCommandsAllowed(QWidget& parent, Documents& documents, const PlanReady& then)
{
    if (!documents.plan()) {
        return;
    }
    const OpenPlan& open = *documents.plan();
    if (open.commands.empty() || open.commands == documents.allowedCommands()) {
        then(open.plan, open.commands);
        return;
    }
    auto* question = new Question(&parent,
                                  {.heading = "Allow this plan's commands?",
                                   .body = qtText("The plan would run " + plural(open.commands.size(), "command") +
                                                  " on this machine, as you. Allow that only if you know what is "
                                                  "listed, or trust whoever wrote the plan."),
                                   .accept = "Allow",
                                   .decline = "Don't run"},
                                  makeListing(open.commands));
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
