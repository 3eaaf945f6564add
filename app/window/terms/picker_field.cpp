#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "app/window/terms/term_field.h"
#include "app/window/work/term_book.h"

#include <QEvent>

namespace fg {
namespace {

class PickerField : public TermField {
public:
    PickerField(TermBook& book, const TermKey& key)
        : TermField(book, key), picker_(new Picker(qtText(key.label), 240, "fieldPicker"))
    {
        adopt(*picker_);
        picker_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(picker_, &QComboBox::activated, this, [this] { choose(picker_->currentData().toString()); });
    }

    void follow() override
    {
        const QString current = qtText(book().typed(place()).text(key().name));
        std::vector<PickerItem> items;
        if (key().byDefault.empty() && (!key().required || current.isEmpty())) {
            items.push_back({key().required ? "Choose…" : "–", QString("")});
        }
        for (const std::string& name : names()) {
            items.push_back({qtText(name), qtText(name)});
        }
        if (!current.isEmpty() && std::ranges::count(items, current, &PickerItem::text) == 0) {
            items.push_back({current, current});
        }
        picker_->setItems(items, current);
        picker_->setEnabled(book().obstacle().empty());
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        // Scrolling past it must not change it.
        if (event->type() == QEvent::Wheel) {
            event->ignore();
            return true;
        }
        return TermField::eventFilter(watched, event);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override
    {
        if (key().type == TermType::Workload) {
            book().wantOffers();
        }
    }

private:
    [[nodiscard]] std::vector<std::string> names() const
    {
        switch (key().type) {
        case TermType::Candidate:
            return book().candidates();
        case TermType::Workload:
            return book().namesFor(place()).workloads;
        case TermType::Feature:
            return book().namesFor(place()).features;
        default:
            return {key().choices.begin(), key().choices.end()};
        }
    }

    Picker* picker_;
};

} // namespace

TermField* makePickerField(TermBook& book, const TermKey& key)
{
    return new PickerField(book, key);
}

} // namespace fg
