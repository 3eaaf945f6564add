#include "app/window/transfer/transfer_dialog.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/plan/tab_order.h"

#include <QDir>
#include <QLineEdit>

namespace fg {

TransferDialog::TransferDialog(QWidget& parent, const QString& heading, const QString& subject, Order order)
    : QDialog(&parent),
      page_(new BlocksView("Details", {})),
      form_(new QWidget),
      job_(new FileJob),
      buttons_(makeRow(10)),
      close_(makeButton("button", "Cancel")),
      main_(makeButton("primary", {}))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(heading + " – feedgauge");
    setRole(*this, "page");
    auto* what = new Line("text", Tone::Muted, subject);
    what->setElideMode(Qt::ElideMiddle);
    QVBoxLayout* names = makeColumn(2);
    names->addWidget(new Line("headline", Tone::Plain, heading));
    names->addWidget(what);
    buttons_->addStretch();
    buttons_->addWidget(close_);
    buttons_->addWidget(main_);
    QVBoxLayout* column = makeColumn(12, this);
    column->setContentsMargins(24, 20, 24, 20);
    column->addLayout(names);
    column->addWidget(page_, 1);
    column->insertWidget(order == Order::FormFirst ? 1 : 2, form_);
    column->addWidget(job_);
    column->addLayout(buttons_);
    form_->hide();
    main_->hide();
    resize(QSize(1040, 660).boundedTo(parent.window()->size().shrunkBy({20, 20, 20, 20})));

    connect(close_, &QPushButton::clicked, this, &TransferDialog::reject);
    // A copy, as the action may offer another.
    connect(main_, &QPushButton::clicked, this, [this] { Then{action_}(); });
    connect(job_, &FileJob::ended, this, &TransferDialog::showEnd);
}

void TransferDialog::reject()
{
    isClosing_ = job_->busy();
    if (isClosing_) {
        job_->cancel();
    } else {
        QDialog::reject();
    }
}

void TransferDialog::read(const QString& activity, FileJob::Work work, Then then)
{
    isReading_ = true;
    start(activity, {}, std::move(work), std::move(then));
}

void TransferDialog::perform(const QString& activity, const QString& ifCancelled, FileJob::Work work, Then then)
{
    isReading_ = false;
    start(activity, ifCancelled, std::move(work), std::move(then));
}

void TransferDialog::start(const QString& activity, const QString& ifCancelled, FileJob::Work work, Then then)
{
    then_ = std::move(then);
    lastFocus_ = focusWidget();
    // Otherwise the focus would move on to Cancel, and a second Enter would press that.
    page_->setFocus();
    form_->setEnabled(false);
    main_->setEnabled(false);
    job_->start(activity, ifCancelled, std::move(work));
}

void TransferDialog::showEnd()
{
    form_->setEnabled(true);
    main_->setEnabled(true);
    if (lastFocus_ != nullptr) {
        lastFocus_->setFocus();
    }
    const bool wasClosing = std::exchange(isClosing_, false);
    const bool wasCancelled = !job_->succeeded() && job_->error().isEmpty();
    // Work that was done before it could be cancelled is shown.
    if (isReading_ ? wasClosing || wasCancelled : wasClosing && !job_->succeeded()) {
        QDialog::reject();
    } else if (job_->succeeded()) {
        job_->dismiss();
        std::exchange(then_, nullptr)();
    } else if (isReading_) {
        job_->dismiss();
        page_->setBlocks({doc::Text{.text = capitalised(job_->error()).toStdString(), .tone = doc::Tone::Bad}});
        markDone();
        close_->setFocus();
    }
}

void TransferDialog::offer(const QString& text, Then action)
{
    action_ = std::move(action);
    main_->setText(literalButtonText(text));
    main_->setVisible(action_ != nullptr);
    (action_ != nullptr ? main_ : close_)->setDefault(true);
}

void TransferDialog::markDone()
{
    close_->setText("Close");
}

void TransferDialog::addLink(const QString& text, const Then& action)
{
    QPushButton* link = makeButton("link", text);
    connect(link, &QPushButton::clicked, this, action);
    buttons_->insertWidget(0, link);
}

bool TransferDialog::focusNextPrevChild(bool next)
{
    orderTabsByLayout(*this);
    return QDialog::focusNextPrevChild(next);
}

QString namesOf(std::span<const std::filesystem::path> files)
{
    if (files.size() == 1) {
        return shortPathText(files.front());
    }
    return shortPathText(files.front()) + QString(" and %1 more").arg(files.size() - 1);
}

QLineEdit* makeTransferField(const QString& name, const QString& placeholder)
{
    auto* field = new QLineEdit;
    setRole(*field, "field");
    field->setAccessibleName(name);
    field->setPlaceholderText(placeholder);
    field->setAcceptDrops(false);
    return field;
}

std::filesystem::path fileIn(const QLineEdit& field)
{
    QString text = field.text().trimmed();
    if (text.startsWith("~/")) {
        text.replace(0, 1, QDir::homePath());
    }
    return text.isEmpty() ? std::filesystem::path() : pathOf(QDir::home().absoluteFilePath(text));
}

} // namespace fg
