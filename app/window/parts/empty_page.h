#pragma once

#include <QPushButton>

class QHBoxLayout;

namespace fg {

/// Stands in for a page with nothing to show, and says what to do next.
class EmptyPage : public QWidget {
public:
    EmptyPage(const QString& heading, const QString& advice);

    QPushButton* addButton(const QString& text);

private:
    QHBoxLayout* actions_;
};

/// With one button, which sends a signal of the page.
template <class Page>
QWidget* makeEmptyPage(const QString& heading, const QString& advice, const QString& button, Page* page,
                       void (Page::*wanted)())
{
    auto* empty = new EmptyPage(heading, advice);
    QObject::connect(empty->addButton(button), &QPushButton::clicked, page, wanted);
    return empty;
}

template <class Page>
QWidget* makeNoRunsPage(const QString& promise, Page* page)
{
    return makeEmptyPage("This evaluation has no runs yet", "Start a plan on Run. " + promise, "Go to Run", page,
                         &Page::runPageWanted);
}

} // namespace fg
