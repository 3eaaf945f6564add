#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QPushButton>
#include <QScrollArea>

namespace fg {

/// Answers to Enter as well as Space, and shows its focus only to those who came by keyboard.
QPushButton* makeButton(const char* role, const QString& text);

QFrame* makeFrame(const char* role);

/// Scrolls up and down when the content is taller than the room.
QScrollArea* makeScrolling(QWidget* content);

// Without margins. Each becomes the layout of `owner`, when given.
QVBoxLayout* makeColumn(int spacing, QWidget* owner = nullptr);
QHBoxLayout* makeRow(int spacing, QWidget* owner = nullptr);

/// Takes every widget out of the layout. They are deleted later, as one of them may have sent the signal.
void clearLayout(QLayout& layout);

} // namespace fg
