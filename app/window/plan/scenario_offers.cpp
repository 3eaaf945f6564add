#include "app/window/plan/scenario_offers.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "core/plan/scenario_editing.h"

namespace fg {
namespace {

QWidget* makeOffer(const ReadyScenario& ready, QPushButton* button)
{
    QVBoxLayout* words = makeColumn(2);
    words->addWidget(new Paragraph("heading", Tone::Plain, qtText(std::string(ready.question))));
    words->addWidget(new Paragraph("small", Tone::Muted, qtText(std::string(ready.help))));
    button->setAccessibleName("Add " + qtText(std::string(ready.name)));
    button->setAccessibleDescription(qtText(std::string(ready.question)));
    auto* line = new QWidget;
    QHBoxLayout* row = makeRow(12, line);
    row->addLayout(words, 1);
    row->addWidget(button);
    return line;
}

} // namespace

QWidget* makeScenarioOffers(PlanModel& model, const std::function<void()>& added)
{
    const auto makeAdding = [&](const char* role, const QString& text, const PlanModel::Edit& edit) {
        QPushButton* button = makeButton(role, text);
        QObject::connect(button, &QPushButton::clicked, &model, [&model, edit, added] {
            model.apply(edit);
            added();
        });
        return button;
    };
    QFrame* panel = makeFrame("panel");
    QVBoxLayout* column = makeColumn(10, panel);
    column->setContentsMargins(14, 12, 12, 8);
    for (const ReadyScenario& ready : readyScenarios()) {
        const auto edit = [&ready](const std::string& text) { return withScenario(text, ready); };
        column->addWidget(makeOffer(ready, makeAdding("button", "Add", edit)));
    }
    QHBoxLayout* own = makeRow(10);
    own->addWidget(new Line("text", Tone::Muted, "With your own workloads:"));
    for (const char* kind : {"interference", "failure"}) {
        const auto edit = [&model, kind](const std::string& text) {
            return withScenario(text, kind, model.singleWorkloads());
        };
        own->addWidget(makeAdding("link", QString("Add ") + kind, edit));
    }
    own->addStretch();
    column->addLayout(own);
    return panel;
}

} // namespace fg
