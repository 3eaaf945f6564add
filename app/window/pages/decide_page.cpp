#include "app/window/pages/decide_page.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/decide/claim_tester.h"
#include "app/window/decide/inputs_panel.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/plan/tab_order.h"
#include "app/window/work/documents.h"
#include "app/window/work/term_book.h"
#include "core/measure/text.h"

#include <QButtonGroup>

#include <algorithm>

namespace fg {
namespace {

constexpr int inputsWidth = 372;
/// Any sooner, and the word would blink at every change.
constexpr int slowMilliseconds = 400;

/// The first that has the field, preferring `current`; -1 if none has.
int subjectWith(std::string_view table, std::string_view key, int current)
{
    const auto has = [&](const DecideSubject& subject) { return InputsPanel::has(subject, table, key); };
    if (has(subjects()[current])) {
        return current;
    }
    const auto found = std::ranges::find_if(subjects(), has);
    return found != subjects().end() ? static_cast<int>(found - subjects().begin()) : -1;
}

/// Of the heading of that sheet's part. None for a part that is empty or comes first.
std::optional<std::size_t> startOfPart(const BlocksView& view, const DecideSubject& subject, std::size_t sheet)
{
    if (subject.parts.size() != subject.sheets.size() || subject.parts[sheet].heading == nullptr) {
        return std::nullopt;
    }
    const auto start = std::ranges::find_if(view.blocks(), [&](const doc::Block& block) {
        const auto* heading = std::get_if<doc::Heading>(&block);
        return heading != nullptr && heading->text == subject.parts[sheet].heading;
    });
    return start != view.blocks().end() ? std::optional<std::size_t>(start - view.blocks().begin()) : std::nullopt;
}

/// Where each sheet has a part of its own, that part's figures come into sight with it. While it has none, the list of
/// what is missing does.
void scrollToPart(BlocksView& view, const DecideSubject& subject, std::size_t sheet, const Terms& terms)
{
    if (subject.parts.size() == subject.sheets.size()) {
        const bool isBlank = sheet > 0 && termsIn(terms, subject.sheets[sheet].inputs.front().table).empty();
        view.scrollToBlock(startOfPart(view, subject, sheet).value_or(isBlank ? view.blocks().size() - 1 : 0));
    }
}

/// Those that are entered on this page.
std::vector<TermPlace> unsavedHere(const TermBook& book)
{
    std::vector<TermPlace> places = book.unsaved();
    std::erase_if(places, [](const TermPlace& place) { return subjectWith(place.table, {}, 0) < 0; });
    return places;
}

} // namespace

DecidePage::DecidePage(Documents& documents, TermBook& book)
    : documents_(&documents),
      book_(&book),
      tester_(new ClaimTester(documents)),
      desks_(subjects().size()),
      segments_(new QButtonGroup(this)),
      working_(new Line("small", Tone::Muted)),
      slow_(new QTimer(this)),
      gaps_(makeButton("notice", "")),
      unsaved_(makeButton("notice", "")),
      copy_(makeButton("smallButton", "Copy")),
      showInputs_(makeButton("smallButton", "Inputs")),
      notice_(makeFrame("box")),
      noticeText_(new Paragraph("text", Tone::Plain)),
      takeIn_(makeButton("smallButton", "Take them in")),
      results_(new QStackedWidget),
      inputs_(new QStackedWidget)
{
    setAccessibleName("Decide page");
    tester_->setParent(this);
    addWidget(makeNothingOpen());
    addWidget(makeContent());
    slow_->setSingleShot(true);
    slow_->setInterval(slowMilliseconds);

    connect(documents_, &Documents::replaced, this, &DecidePage::forget);
    // The book refreshes the documents after every save, so this covers terms as well as runs.
    connect(documents_, &Documents::changed, this, &DecidePage::follow);
    connect(book_, &TermBook::edited, this, &DecidePage::showNotices);
    connect(tester_, &ClaimTester::added, this, &DecidePage::planPageWanted);
    connect(tester_, &ClaimTester::failed, this, &DecidePage::failed);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        working_->setText("Not up to date");
        emit failed(message);
    });
    connect(slow_, &QTimer::timeout, this, [this] {
        if (reader_.busy()) {
            working_->setText("Working…");
        }
    });
    showNotices();
    follow();
}

QWidget* DecidePage::makeNothingOpen()
{
    auto* empty = new EmptyPage("Nothing to decide yet", "Open an evaluation to set its runs against your "
                                                         "requirements, the vendors' claims and their prices.");
    connect(empty->addButton("Open an evaluation…"), &QPushButton::clicked, this, &DecidePage::evaluationWanted);
    connect(empty->addButton("New evaluation…"), &QPushButton::clicked, this, &DecidePage::newEvaluationWanted);
    return empty;
}

QWidget* DecidePage::makeContent()
{
    QHBoxLayout* notice = makeRow(12, notice_);
    notice->setContentsMargins(14, 8, 10, 8);
    noticeText_->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    notice->addWidget(noticeText_, 1);
    notice->addWidget(takeIn_);
    connect(takeIn_, &QPushButton::clicked, book_, &TermBook::takeInPlan);

    // Blank, for while a subject is first read.
    results_->addWidget(new QWidget);
    results_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    inputs_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    inputs_->setFixedWidth(inputsWidth);
    QHBoxLayout* halves = makeRow(6);
    halves->addWidget(results_, 1);
    halves->addWidget(inputs_);

    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(12, content);
    column->setContentsMargins(24, 14, 20, 12);
    column->addLayout(makeBar());
    column->addWidget(notice_);
    column->addLayout(halves, 1);
    return content;
}

QLayout* DecidePage::makeBar()
{
    QFrame* frame = makeFrame("panel");
    frame->setAccessibleName("Topic");
    QHBoxLayout* segments = makeRow(2, frame);
    segments->setContentsMargins(3, 3, 3, 3);
    for (const DecideSubject& subject : subjects()) {
        QPushButton* segment = makeButton("segment", subject.name);
        segment->setCheckable(true);
        segment->setAccessibleName(QString(subject.name) + " topic");
        segments_->addButton(segment, segments->count());
        segments->addWidget(segment);
    }
    segments_->button(0)->setChecked(true);
    showInputs_->setCheckable(true);
    showInputs_->setChecked(true);
    showInputs_->setToolTip("Hide the inputs to give the figures the whole page");
    copy_->setToolTip("Copy this topic, for a spreadsheet or a mail");
    // They give way before the window has to widen.
    gaps_->setMinimumWidth(36);
    unsaved_->setMinimumWidth(36);
    gaps_->hide();

    QHBoxLayout* bar = makeRow(8);
    bar->addWidget(frame);
    bar->addWidget(gaps_);
    bar->addWidget(working_);
    bar->addStretch();
    bar->addWidget(unsaved_);
    bar->addWidget(copy_);
    bar->addWidget(showInputs_);

    connect(segments_, &QButtonGroup::idClicked, this, &DecidePage::turnTo);
    connect(showInputs_, &QPushButton::toggled, inputs_, &QWidget::setVisible);
    connect(copy_, &QPushButton::clicked, this, [this] { desk().view->copy(); });
    connect(gaps_, &QPushButton::clicked, this, [this] { desk().view->scrollToBlock(desk().topic->blocks.size()); });
    connect(unsaved_, &QPushButton::clicked, this, [this] {
        const TermPlace place = unsavedHere(*book_).front();
        reveal(book_->typed(place), book_->problemOf(place)->key);
    });
    return bar;
}

DecidePage::Desk& DecidePage::desk()
{
    return desks_.at(segments_->checkedId());
}

void DecidePage::furnish(int subject)
{
    const DecideSubject& about = subjects()[subject];
    Desk& made = desks_[subject];
    made.view = new BlocksView(
        QString(about.name) + " figures",
        {.follow = [this](const doc::Link& link, const QStringList& labels) { followLink(link, labels); },
         .failed = [this](const QString& message) { emit failed(message); }});
    made.inputs = new InputsPanel(
        *book_, about, [this](const Term& claim) { testClaim(claim); },
        [this, &made, &about](int sheet) { scrollToPart(*made.view, about, sheet, book_->terms()); });
    auto* empty = new EmptyPage(about.question, about.advice);
    empty->setContentsMargins(70, 0, 80, 0);
    QPushButton* begin = empty->addButton(about.firstStep);
    connect(begin, &QPushButton::clicked, this, [this] {
        showInputs_->setChecked(true);
        desk().inputs->begin();
    });
    const auto allow = [this, begin] { begin->setEnabled(book_->obstacle().empty()); };
    connect(book_, &TermBook::changed, begin, allow);
    allow();
    made.empty = empty;
    results_->addWidget(made.view);
    results_->addWidget(made.empty);
    inputs_->addWidget(made.inputs);
}

void DecidePage::turnTo(int subject)
{
    segments_->button(subject)->setChecked(true);
    setFocusProxy(segments_->button(subject));
    if (desk().view == nullptr) {
        furnish(subject);
    }
    inputs_->setCurrentWidget(desk().inputs);
    showTopic();
    read();
}

void DecidePage::showEvent(QShowEvent* /*event*/)
{
    if (currentIndex() != 0) {
        turnTo(segments_->checkedId());
    }
}

bool DecidePage::focusNextPrevChild(bool next)
{
    orderTabsByLayout(*currentWidget());
    return QStackedWidget::focusNextPrevChild(next);
}

void DecidePage::forget()
{
    reader_.cancel();
    for (Desk& each : desks_) {
        each.topic.reset();
        if (each.view != nullptr) {
            each.view->setBlocks({});
        }
    }
}

void DecidePage::follow()
{
    setCurrentIndex(documents_->evaluation().empty() ? 0 : 1);
    for (Desk& each : desks_) {
        each.stale = true;
    }
    if (currentIndex() != 0 && isVisible()) {
        turnTo(segments_->checkedId());
    }
}

void DecidePage::read()
{
    reader_.cancel();
    working_->clear();
    if (!desk().stale) {
        return;
    }
    // A plan's evaluation need not exist yet.
    if (documents_->contents().candidates.empty()) {
        take({});
        return;
    }
    slow_->start();
    reader_.request([subject = &subjects()[segments_->checkedId()],
                     file = documents_->evaluation()] { return readSubject(*subject, file); },
                    [this](Topic topic) { take(std::move(topic)); });
}

void DecidePage::take(Topic topic)
{
    doc::Blocks blocks = topic.blocks;
    if (!blocks.empty() && !topic.gaps.empty()) {
        blocks.emplace_back(doc::Heading{"Still missing"});
        blocks.emplace_back(doc::List{topic.gaps});
    }
    desk().topic = std::move(topic);
    desk().stale = false;
    const auto partInHand = [this] {
        return startOfPart(*desk().view, subjects()[segments_->checkedId()], desk().inputs->sheet());
    };
    const bool hadPart = partInHand().has_value();
    desk().view->setBlocks(std::move(blocks));
    working_->clear();
    showTopic();
    if (const std::optional<std::size_t> start = partInHand(); start && !hadPart) {
        desk().view->scrollToBlock(*start);
    }
}

void DecidePage::showTopic()
{
    const std::optional<Topic>& topic = desk().topic;
    const bool hasFigures = topic && !topic->blocks.empty();
    QWidget* shown = hasFigures ? desk().view : desk().empty;
    results_->setCurrentWidget(topic ? shown : results_->widget(0));
    copy_->setEnabled(hasFigures);
    gaps_->setVisible(hasFigures && !topic->gaps.empty());
    gaps_->setText(QString("⚠ %1 still missing").arg(topic ? topic->gaps.size() : 0));
}

void DecidePage::showNotices()
{
    const std::size_t unsaved = unsavedHere(*book_).size();
    unsaved_->setVisible(unsaved > 0);
    unsaved_->setText(QString("✕ %1 not saved").arg(unsaved));

    const bool isBarred = !book_->obstacle().empty();
    const std::size_t changes = book_->planChanges();
    setTone(*notice_, isBarred ? Tone::Warning : Tone::Plain);
    noticeText_->setText(isBarred ? "⚠ Nothing can be entered here: " + qtText(book_->obstacle())
                                  : "The plan has " + qtText(plural(changes, "change")) +
                                        " to requirements, prices or other terms that the evaluation lacks.");
    takeIn_->setText(changes == 1 ? "Take it in" : "Take them in");
    takeIn_->setHidden(isBarred);
    notice_->setVisible(isBarred || changes > 0);
}

void DecidePage::followLink(const doc::Link& link, const QStringList& labels)
{
    if (!link.choice.empty()) {
        emit comparisonWanted(link.choice);
        return;
    }
    const auto term = std::ranges::find(book_->terms(), link.term, &Term::id);
    const TermTable* table = term != book_->terms().end() ? termTable(term->table) : nullptr;
    if (table != nullptr) {
        const auto key = std::ranges::find_if(table->keys, [&](const TermKey& each) {
            return labels.contains(qtText(each.name)) || labels.contains(qtText(each.label), Qt::CaseInsensitive);
        });
        reveal(Term(*term), key != table->keys.end() ? key->name : "");
    }
}

void DecidePage::reveal(const Term& term, std::string_view key)
{
    if (const int subject = subjectWith(term.table, key, segments_->checkedId()); subject >= 0) {
        showInputs_->setChecked(true);
        turnTo(subject);
        desk().inputs->reveal(term, key);
    }
}

void DecidePage::showClaims()
{
    turnTo(subjectWith("claim", {}, 0));
}

void DecidePage::testClaim(const Term& claim)
{
    if (planRunning_) {
        emit failed("cannot add the claim's workload: the plan is running. Stop it on Run, or let it finish.");
    } else {
        tester_->test(claim);
    }
}

} // namespace fg
