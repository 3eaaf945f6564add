#pragma once

class QWidget;

namespace fg {

class Documents;

/// A line that shows while the evaluation would keep other terms than the open plan's, even once it has taken those in.
QWidget* makeTermsNotice(Documents& documents);

} // namespace fg
