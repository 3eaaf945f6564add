#pragma once

#include "app/window/work/documents.h"

class QWidget;

namespace fg {

// Each calls `then` only if all went well. What fails goes to Documents::failed.

/// Asks where, for a draft that has no file yet.
void savePlan(QWidget& parent, Documents& documents, const Documents::Then& then = {});
void savePlanAs(QWidget& parent, Documents& documents, const Documents::Then& then = {});

/// For before closing, or opening something else. If there are unsaved edits, it asks whether to save or discard them.
void whenEditsAreSettled(QWidget& parent, Documents& documents, const Documents::Then& then);

} // namespace fg
