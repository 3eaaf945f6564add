#include "app/window/plan/saving.h"

#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"

namespace fg {

void savePlan(QWidget& parent, Documents& documents, const Documents::Then& then)
{
    if (documents.draft() && documents.draft()->onDisk) {
        documents.save(then);
    } else {
        savePlanAs(parent, documents, then);
    }
}

void savePlanAs(QWidget& parent, Documents& documents, const Documents::Then& then)
{
    if (documents.draft()) {
        choosePlanDestination(parent, documents.draft()->file,
                              [&documents, then](const std::filesystem::path& file) { documents.saveAs(file, then); });
    }
}

void whenEditsAreSettled(QWidget& parent, Documents& documents, const Documents::Then& then)
{
    if (!documents.hasUnsavedEdits()) {
        then();
        return;
    }
    auto* question =
        new Question(&parent, {.heading = "Save the plan?",
                               .body = shortPathText(documents.draft()->file) + " has changes that are not saved.",
                               .accept = "Save",
                               .decline = "Cancel",
                               .other = "Discard"});
    QObject::connect(question, &QDialog::finished, &parent, [&parent, &documents, then](int answer) {
        if (answer == QDialog::Accepted) {
            savePlan(parent, documents, then);
        } else if (answer == Question::otherAnswer) {
            then();
        }
    });
    question->open();
}

} // namespace fg
