#pragma once

#include "core/terms/term.h"

// One file each. termTables() lists them.
namespace fg {

const TermTable& requirementTable();
const TermTable& claimTable();
const TermTable& costTable();
const TermTable& quoteTable();
const TermTable& growthTable();
const TermTable& featureTable();
const TermTable& ratingTable();
const TermTable& networkTable();
const TermTable& alertsTable();
const TermTable& briefTable();
const TermTable& reportTable();
const TermTable& responseTable();
const TermTable& figureTable();

} // namespace fg
