#include "app/window/parts/chevron.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/terms/term_field.h"
#include "app/window/work/term_book.h"
#include "core/analysis/metric.h"
#include "core/analysis/stall_words.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>

#include <algorithm>

namespace fg {
namespace {

constexpr int padding = 9;

/// False for "1,250," and for a "1" that may yet become "15ms".
bool looksWhole(const QString& text, TermType type)
{
    const QString bare = text.trimmed();
    if (type == TermType::Text) {
        return true;
    }
    // A field is emptied, as a rule, to be filled again, and "read.p9" is a metric too.
    if (bare.isEmpty() || type == TermType::Metric || bare.endsWith('.') || bare.endsWith(',')) {
        return false;
    }
    const bool hasUnit =
        type == TermType::Limit || type == TermType::Size || type == TermType::Rate || type == TermType::Time;
    return !hasUnit || !bare.back().isDigit() || bare == "0";
}

/// A limit is in its metric's unit.
QString exampleOfLimit(const Term& term, const TermKey& key)
{
    const std::optional<Metric> metric = Metric::named(term.text("metric"));
    if (!metric) {
        return qtText(key.example);
    }
    switch (metric->unit()) {
    case Unit::Nanoseconds:
        return "2ms";
    case Unit::BytesPerSecond:
        return "10GB/s";
    case Unit::PerSecond:
        return "50000";
    default:
        break;
    }
    return "5%";
}

/// A training run has some eighty, so those of its lesser operations go into a menu each.
void fillMenu(QMenu& menu, std::vector<Metric> metrics, const std::function<void(const QString&)>& chosen)
{
    const std::string governing = metrics.empty() ? "" : metrics.front().operation();
    const auto isMain = [&](const Metric& metric) {
        return metric.operation() == governing || (governing == "gpu" && metric.operation() == "read");
    };
    std::ranges::stable_partition(metrics, isMain);
    std::map<std::string, QMenu*> lesser;
    for (const Metric& metric : metrics) {
        if (!isMain(metric) && !lesser.contains(metric.operation())) {
            if (lesser.empty()) {
                menu.addSeparator();
            }
            QMenu* own = menu.addMenu(literalButtonText(capitalised(qtText(operationLabel(metric.operation())))));
            setRole(*own, "menu");
            lesser[metric.operation()] = own;
        }
        QMenu& holder = isMain(metric) ? menu : *lesser[metric.operation()];
        holder.addAction(literalButtonText(capitalised(
                             qtText(metric.unit() == Unit::Percent ? plainPhraseOf(metric) : metric.label()))),
                         &menu, [chosen, name = qtText(metric.name())] { chosen(name); });
    }
}

class LineField : public TermField {
public:
    LineField(TermBook& book, const TermKey& key, bool isCell) : TermField(book, key), isCell_(isCell)
    {
        setRole(*edit_, "field");
        adopt(*edit_);
        edit_->setAcceptDrops(false);
        edit_->setAlignment(isCell ? Qt::AlignCenter : Qt::AlignLeft | Qt::AlignVCenter);
        if (!key.byDefault.empty()) {
            edit_->setPlaceholderText(qtText(key.byDefault));
        } else if (!key.example.empty()) {
            edit_->setPlaceholderText(isCell ? "–" : "e.g. " + qtText(key.example));
        }
        QHBoxLayout* inside = makeRow(0, edit_);
        inside->setContentsMargins(0, 0, padding, 0);
        inside->addStretch();
        inside->addWidget(reading_);
        reading_->setAttribute(Qt::WA_TransparentForMouseEvents);
        reading_->hide();
        if (key.type == TermType::Metric) {
            chooser_ = edit_->addAction(chevronIcon(), QLineEdit::TrailingPosition);
            connect(chooser_, &QAction::triggered, this, &LineField::offerMetrics);
            inside->setContentsMargins(0, 0, 30, 0);
        }
        connect(edit_, &QLineEdit::textEdited, this,
                [this](const QString& text) { type(text, looksWhole(text, this->key().type)); });
        connect(edit_, &QLineEdit::returnPressed, this, [this] { choose(edit_->text()); });
    }

    [[nodiscard]] QString aside() const override { return reading_->isHidden() ? reading_->text() : QString(); }

    void follow() override
    {
        if (const QString text = value(); edit_->text().trimmed() != text && !isTyping()) {
            edit_->setText(text);
            edit_->setCursorPosition(edit_->hasFocus() ? static_cast<int>(text.size()) : 0);
        }
        if (key().type == TermType::Limit) {
            edit_->setPlaceholderText("e.g. " + exampleOfLimit(book().typed(place()), key()));
        }
        edit_->setReadOnly(!book().obstacle().empty());
        setTone(*edit_, problem().isEmpty() ? Tone::Plain : Tone::Bad);
        reading_->setText(reading());
        placeReading();
    }

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (const auto* press = dynamic_cast<QKeyEvent*>(event);
            chooser_ != nullptr && event->type() == QEvent::KeyPress && press->key() == Qt::Key_Down) {
            offerMetrics();
            return true;
        }
        return TermField::eventFilter(watched, event);
    }

protected:
    void changeEvent(QEvent* event) override
    {
        if (event->type() == QEvent::StyleChange && chooser_ != nullptr) {
            chooser_->setIcon(chevronIcon());
        }
    }

    void resizeEvent(QResizeEvent* /*event*/) override { placeReading(); }

private:
    /// Empty where it would say the same again.
    [[nodiscard]] QString reading() const
    {
        try {
            const QString text =
                isCell_ || value().isEmpty() ? "" : qtText(readBack(book().typed(place()), key().name));
            const auto bare = [](QString words) { return words.remove(' '); };
            return bare(text) == bare(value()) ? QString() : text;
        } catch (const BadTerm&) {
            return {};
        }
    }

    void placeReading()
    {
        const int needed = edit_->fontMetrics().horizontalAdvance(edit_->text()) + reading_->sizeHint().width() +
                           edit_->layout()->contentsMargins().right() + (2 * padding);
        reading_->setVisible(!reading_->text().isEmpty() && needed <= width());
    }

    void offerMetrics()
    {
        if (edit_->isReadOnly()) {
            return;
        }
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        setRole(*menu, "menu");
        std::vector<Metric> metrics;
        for (const std::string& name : book().metricsOf(book().typed(place()).text("workload"))) {
            if (const std::optional<Metric> metric = Metric::named(name)) {
                metrics.push_back(*metric);
            }
        }
        fillMenu(*menu, metrics, [this](const QString& name) {
            edit_->setText(name);
            choose(name);
        });
        if (menu->isEmpty()) {
            menu->addAction("Choose a workload first")->setEnabled(false);
        }
        menu->setMinimumWidth(edit_->width());
        menu->popup(edit_->mapToGlobal(edit_->rect().bottomLeft()));
    }

    bool isCell_;
    QLineEdit* edit_ = new QLineEdit;
    QLabel* reading_ = new Line("small", Tone::Muted);
    QAction* chooser_ = nullptr;
};

} // namespace

TermField* makeLineField(TermBook& book, const TermKey& key)
{
    return new LineField(book, key, false);
}

TermField* makeCellField(TermBook& book, const TermKey& key)
{
    return new LineField(book, key, true);
}

} // namespace fg
