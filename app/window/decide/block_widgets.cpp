#include "app/window/decide/block_widgets.h"

#include "app/window/decide/blocks_copy.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/swatch.h"
#include "app/window/parts/text.h"
#include "plots/chart.h"
#include "plots/pictures.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QResizeEvent>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr int narrowestTile = 170;
constexpr int tileGap = 12;

class HeadingWidget : public BlockWidget {
public:
    HeadingWidget()
    {
        label_->setContentsMargins(0, 8, 0, 0);
        makeColumn(0, this)->addWidget(label_);
    }

    void present(const doc::Block& block) override { label_->setText(qtText(std::get<doc::Heading>(block).text)); }

private:
    QLabel* label_ = new Paragraph("name", Tone::Plain);
};

class TextWidget : public BlockWidget {
public:
    explicit TextWidget(const doc::Text& text)
    {
        constexpr std::array roles{"text", "finding", "small", "quotation", "code"};
        const bool isBoxed = text.tone > doc::Tone::Muted;
        const bool isMuted = !isBoxed && (text.tone == doc::Tone::Muted || text.style == doc::Text::Style::Note);
        label_ = new Paragraph(roles.at(static_cast<std::size_t>(text.style)), isMuted ? Tone::Muted : Tone::Plain);
        if (!isBoxed) {
            makeColumn(0, this)->addWidget(label_);
            return;
        }
        QFrame* box = makeFrame("box");
        setTone(*box, toneOf(text.tone));
        QHBoxLayout* row = makeRow(8, box);
        row->setContentsMargins(14, 10, 14, 10);
        row->addWidget(new Line("strong", toneOf(text.tone), signedText(" ", text.tone).left(1)), 0, Qt::AlignTop);
        row->addWidget(label_, 1);
        makeColumn(0, this)->addWidget(box);
    }

    void present(const doc::Block& block) override
    {
        const auto& text = std::get<doc::Text>(block);
        label_->setText(text.style == doc::Text::Style::Code ? qtText(text.text) : sentenceText(text.text));
    }

private:
    QLabel* label_;
};

class ListWidget : public BlockWidget {
public:
    void present(const doc::Block& block) override
    {
        const auto& list = std::get<doc::List>(block);
        while (rows_.size() < list.items.size()) {
            const Row& row =
                rows_.emplace_back(new QWidget, new Line("text", Tone::Muted), new Paragraph("text", Tone::Plain));
            row.mark->setAlignment(Qt::AlignRight);
            QHBoxLayout* parts = makeRow(8, row.whole);
            parts->addWidget(row.mark, 0, Qt::AlignTop);
            parts->addWidget(row.text, 1);
            column_->addWidget(row.whole);
        }
        for (std::size_t index = 0; index < rows_.size(); ++index) {
            const Row& row = rows_[index];
            row.mark->setFixedWidth(list.numbered ? 26 : 12);
            row.mark->setText(list.numbered ? QString("%1.").arg(index + 1) : "•");
            row.text->setText(index < list.items.size() ? sentenceText(list.items[index]) : QString());
            row.whole->setVisible(index < list.items.size());
        }
    }

private:
    struct Row {
        QWidget* whole;
        QLabel* mark;
        QLabel* text;
    };

    QVBoxLayout* column_ = makeColumn(5, this);
    std::vector<Row> rows_;
};

/// One that is too wide goes on beneath itself, as on paper.
class TableWidget : public BlockWidget {
public:
    explicit TableWidget(FollowLink follow) : follow_(std::move(follow))
    {
        QVBoxLayout* column = makeColumn(4, this);
        column->setContentsMargins(0, 4, 0, 0);
        column->addWidget(title_);
        column->addLayout(column_);
        column->addWidget(caption_);
        caption_->setContentsMargins(0, 2, 0, 0);
    }

    void present(const doc::Block& block) override
    {
        table_ = std::get<doc::Table>(block);
        least_ = widthsOf(table_).least;
        showText(*title_, qtText(table_.title));
        showText(*caption_, sentenceText(table_.caption));
        showParts(splitToFit(table_, least_, width()));
    }

protected:
    void resizeEvent(QResizeEvent* event) override
    {
        if (event->size().width() != event->oldSize().width()) {
            if (auto parts = splitToFit(table_, least_, width()); parts.size() != parts_.size()) {
                showParts(std::move(parts));
            }
        }
    }

private:
    void showParts(std::vector<doc::Table> parts)
    {
        for (; parts_.size() > parts.size(); parts_.pop_back()) {
            parts_.back()->hide();
            parts_.back()->deleteLater();
        }
        while (parts_.size() < parts.size()) {
            const auto copy = [this] { QGuiApplication::clipboard()->setText(tabbedText(table_)); };
            column_->addWidget(parts_.emplace_back(new BlockTable(follow_, copy)));
        }
        for (std::size_t part = 0; part < parts.size(); ++part) {
            parts_[part]->setTable(std::move(parts[part]));
            parts_[part]->show();
        }
    }

    FollowLink follow_;
    doc::Table table_;
    std::vector<int> least_;
    QLabel* title_ = new Paragraph("heading", Tone::Plain);
    QVBoxLayout* column_ = makeColumn(10);
    std::vector<BlockTable*> parts_;
    QLabel* caption_ = new Paragraph("small", Tone::Muted);
};

class TileCard : public QFrame {
public:
    TileCard(FollowLink follow, QWidget* parent) : QFrame(parent)
    {
        setRole(*this, "card");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        QHBoxLayout* top = makeRow(6);
        top->addWidget(swatch_, 0, Qt::AlignTop);
        top->addWidget(label_, 1);
        top->addWidget(open_, 0, Qt::AlignTop);
        QVBoxLayout* column = makeColumn(4, this);
        column->setContentsMargins(14, 10, 10, 12);
        column->addLayout(top);
        column->addWidget(figure_);
        column->addWidget(lines_);
        column->addStretch();
        connect(open_, &QPushButton::clicked, this,
                [this, follow = std::move(follow)] { follow(doc::Link(link_), {}); });
    }

    /// For its figure to stay on one line, unless that is a sentence.
    [[nodiscard]] int widthNeeded() const
    {
        figure_->ensurePolished();
        return std::min(figure_->fontMetrics().horizontalAdvance(figure_->text()) + 28, narrowestTile + 65);
    }

    void present(const doc::Tiles::Tile& tile)
    {
        swatch_->setCandidate(tile.candidate.value_or(0));
        swatch_->setVisible(tile.candidate.has_value());
        label_->setText(qtText(tile.label));
        figure_->setText(signedText(tile.figure.text, tile.figure.tone));
        setTone(*figure_, toneOf(tile.figure.tone));
        QStringList lines{sentenceText(tile.figure.note)};
        std::ranges::transform(tile.lines, std::back_inserter(lines), sentenceText);
        lines.removeAll(QString());
        showText(*lines_, lines.join('\n'));
        link_ = tile.figure.link;
        open_->setVisible(!link_.choice.empty() || !link_.term.empty());
        open_->setAccessibleName((link_.choice.empty() ? "Open what was entered for " : "Compare ") + label_->text());
    }

private:
    Swatch* swatch_ = new Swatch;
    QLabel* label_ = new Paragraph("heading", Tone::Plain);
    QPushButton* open_ = makeButton("link", "›");
    QLabel* figure_ = new Paragraph("value", Tone::Plain);
    QLabel* lines_ = new Paragraph("small", Tone::Muted);
    doc::Link link_;
};

class TilesWidget : public BlockWidget {
public:
    TilesWidget(std::size_t count, const FollowLink& follow) : cards_(count)
    {
        grid_->setContentsMargins({});
        grid_->setSpacing(tileGap);
        std::ranges::generate(cards_, [&] { return new TileCard(follow, this); });
    }

    void present(const doc::Block& block) override
    {
        for (std::size_t index = 0; index < cards_.size(); ++index) {
            cards_[index]->present(std::get<doc::Tiles>(block).tiles.at(index));
        }
        arrange();
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

private:
    /// In even rows, and as few as keep every figure whole.
    void arrange()
    {
        const int count = static_cast<int>(cards_.size());
        int needed = narrowestTile;
        for (const TileCard* card : cards_) {
            needed = std::max(needed, card->widthNeeded());
        }
        const int most = std::max((width() + tileGap) / (needed + tileGap), 1);
        const int rows = std::max((count + most - 1) / most, 1);
        const int across = (count + rows - 1) / rows;
        if (std::exchange(across_, across) == across) {
            return;
        }
        for (int index = 0; index < count; ++index) {
            grid_->removeWidget(cards_[index]);
            grid_->addWidget(cards_[index], index / across, index % across);
            grid_->setColumnStretch(index, index < across ? 1 : 0);
        }
    }

    QGridLayout* grid_ = new QGridLayout(this);
    std::vector<TileCard*> cards_;
    int across_ = 0;
};

class PictureWidget : public BlockWidget {
public:
    explicit PictureWidget(std::function<void(const QString&)> failed) : failed_(std::move(failed))
    {
        column_->addWidget(caption_);
        column_->addStretch();
    }

    void present(const doc::Block& block) override
    {
        const auto& picture = std::get<doc::Picture>(block);
        Chart* old = std::exchange(chart_, makeChart(picture, this));
        chart_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        column_->insertWidget(0, chart_);
        connect(chart_, &Chart::failed, this, failed_);
        showText(*caption_, sentenceText(picture.caption));
        if (old != nullptr) {
            // Before it is painted, as the layout may find nothing to change.
            chart_->setGeometry(old->geometry());
            column_->removeWidget(old);
        }
        chart_->show();
        if (old != nullptr) {
            if (window()->focusWidget() == old) {
                chart_->setFocus();
            }
            old->hide();
            old->deleteLater();
        }
    }

private:
    std::function<void(const QString&)> failed_;
    QVBoxLayout* column_ = makeColumn(4, this);
    Chart* chart_ = nullptr;
    QLabel* caption_ = new Paragraph("small", Tone::Muted);
};

} // namespace

std::string shapeOf(const doc::Block& block)
{
    std::string shape = std::to_string(block.index()) + ' ';
    if (const auto* text = std::get_if<doc::Text>(&block)) {
        shape += std::to_string(static_cast<int>(text->style)) + std::to_string(static_cast<int>(text->tone));
    } else if (const auto* tiles = std::get_if<doc::Tiles>(&block)) {
        shape += std::to_string(tiles->tiles.size());
    }
    return shape;
}

BlockWidget* makeBlockWidget(const doc::Block& block, const BlockActions& actions)
{
    if (const auto* text = std::get_if<doc::Text>(&block)) {
        return new TextWidget(*text);
    }
    if (const auto* tiles = std::get_if<doc::Tiles>(&block)) {
        return new TilesWidget(tiles->tiles.size(), actions.follow);
    }
    if (std::holds_alternative<doc::Heading>(block)) {
        return new HeadingWidget;
    }
    if (std::holds_alternative<doc::List>(block)) {
        return new ListWidget;
    }
    if (std::holds_alternative<doc::Table>(block)) {
        return new TableWidget(actions.follow);
    }
    return std::holds_alternative<doc::Picture>(block) ? new PictureWidget(actions.failed) : nullptr;
}

} // namespace fg
