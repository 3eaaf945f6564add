#include "app/window/work/comparison_feed.h"

namespace fg {

ComparisonFeed::ComparisonFeed(TimeCursor& cursor) : cursor_(&cursor)
{
    for (QTimer* timer : {&burst_, &rest_}) {
        timer->setSingleShot(true);
        timer->setInterval(60);
    }
    connect(&burst_, &QTimer::timeout, this, [this] {
        if (figuresAwaited_) {
            readFigures();
        }
    });
    connect(&rest_, &QTimer::timeout, this, &ComparisonFeed::readDetail);
    connect(cursor_, &TimeCursor::windowChanged, this, &ComparisonFeed::followWindow);
    connect(cursor_, &TimeCursor::moved, this, &ComparisonFeed::followCursor);
    for (const Background* reader : {&opener_, &figures_, &lines_, &heats_, &instants_}) {
        connect(reader, &Background::failed, this, &ComparisonFeed::fail);
    }
}

void ComparisonFeed::open(const std::filesystem::path& evaluation, const std::string& key, const Lens& lens)
{
    close();
    opener_.request([=] { return std::make_shared<const Comparison>(evaluation, key, lens); },
                    [this](std::shared_ptr<const Comparison> comparison) { adopt(std::move(comparison)); });
}

void ComparisonFeed::close()
{
    for (Background* reader : {&opener_, &figures_, &lines_, &heats_, &instants_}) {
        reader->cancel();
    }
    burst_.stop();
    rest_.stop();
    figuresAwaited_ = false;
    comparison_.reset();
    instant_.reset();
}

void ComparisonFeed::fail(const QString& message)
{
    close();
    emit failed(message);
}

bool ComparisonFeed::busy() const
{
    return figuresAwaited_ || rest_.isActive() || opener_.busy() || figures_.busy() || lines_.busy() || heats_.busy() ||
           instants_.busy();
}

void ComparisonFeed::adopt(std::shared_ptr<const Comparison> comparison)
{
    comparison_ = std::move(comparison);
    cards_ = comparison_->view().cards;
    emit opened();
    followWindow();
    followCursor();
}

void ComparisonFeed::setNodesOf(std::optional<std::size_t> candidate)
{
    if (std::exchange(nodesOf_, candidate) == candidate || !comparison_) {
        return;
    }
    if (!rest_.isActive()) {
        readHeats();
    }
    instants_.cancel();
    instant_.reset();
    followCursor();
}

void ComparisonFeed::followWindow()
{
    if (!comparison_) {
        return;
    }
    lines_.cancel();
    heats_.cancel();
    figures_.cancel();
    rest_.stop();
    figuresAwaited_ = true;
    if (!burst_.isActive() || !cursor_->selection()) {
        readFigures();
    }
    burst_.start();
}

void ComparisonFeed::readFigures()
{
    figuresAwaited_ = false;
    const std::optional<Band> selection = cursor_->selection();
    if (!selection) {
        const CompareView& view = comparison_->view();
        emit plotsRead(view.plots);
        showExcerpt({view.finding, view.cards, view.plots.percentiles});
        rest_.start();
        return;
    }
    figures_.request([own = comparison_, selection] { return own->excerpt(*selection, Comparison::Reach::Pool); },
                     [this](Excerpt excerpt) {
                         showExcerpt(std::move(excerpt));
                         rest_.start();
                     });
}

void ComparisonFeed::readDetail()
{
    readHeats();
    const std::optional<Band> selection = cursor_->selection();
    if (!selection) {
        return;
    }
    // On the thread of the lines, and after them, so that the next selection's figures find theirs free.
    const auto readWorstNodes = [this, selection] {
        if (comparison_->hasSeveralNodes()) {
            lines_.request(
                [own = comparison_, selection] { return own->excerpt(*selection, Comparison::Reach::Nodes); },
                [this](Excerpt excerpt) { showExcerpt(std::move(excerpt)); });
        }
    };
    if (!comparison_->view().plots.outlined) {
        readWorstNodes();
        return;
    }
    lines_.request([own = comparison_, selection] { return own->plots(*selection); },
                   [this, readWorstNodes](const Plots& plots) {
                       emit plotsRead(plots);
                       readWorstNodes();
                   });
}

void ComparisonFeed::readHeats()
{
    if (comparison_->hasSeveralNodes()) {
        heats_.request(
            [own = comparison_, time = cursor_->window(), whose = nodesOf_] { return own->heats(time, whose); },
            [this](const std::vector<Heat>& heats) { emit heatsRead(heats); });
    }
}

void ComparisonFeed::showExcerpt(Excerpt excerpt)
{
    emit excerptRead(excerpt);
    cards_ = std::move(excerpt.cards);
    if (!cursor_->playhead()) {
        emit cardsRead(cards_);
    }
}

void ComparisonFeed::followCursor()
{
    if (!comparison_) {
        return;
    }
    const bool replaying = cursor_->playhead().has_value();
    if (!replaying && instant_ && instant_->second) {
        instants_.cancel();
        instant_.reset();
        emit cardsRead(cards_);
        emit momentHeatsRead({});
    }
    const std::optional<double> time = cursor_->time();
    // A newer request would drop the answer to the last, and a quick replay would then never get one.
    if (!time || instants_.busy() || instant_ == std::pair(*time, replaying) ||
        (!replaying && !comparison_->view().plots.outlined)) {
        return;
    }
    instant_ = {*time, replaying};
    instants_.request(
        [own = comparison_, time, replaying, whose = nodesOf_] {
            Instant instant = own->instant(*time, replaying ? Comparison::Reach::Nodes : Comparison::Reach::Pool);
            const Band tick{instant.plots.from, instant.plots.to};
            return std::pair(std::move(instant), replaying ? own->heats(tick, whose) : std::vector<Heat>());
        },
        [this, replaying](const std::pair<Instant, std::vector<Heat>>& read) {
            emit pointsRead(read.first.plots);
            if (replaying) {
                emit cardsRead(read.first.cards);
                emit momentHeatsRead(read.second);
            }
            followCursor();
        });
}

} // namespace fg
