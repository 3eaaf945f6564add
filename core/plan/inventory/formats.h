#pragma once

#include "core/plan/inventory/lines.h"
#include "core/plan/inventory/roster.h"

// Each format can be told from the others, and read. inventory.cpp has the order in which they are tried.
namespace fg::inventory {

bool looksLikeSlurmConf(const Text& text);
void readSlurmConf(const Text& text, Roster& roster);

bool looksLikeTopology(const Text& text);
void readTopology(const Text& text, Roster& roster);

bool looksLikeAnsibleYaml(const Text& text);
void readAnsibleYaml(const Text& text, Roster& roster);

bool looksLikeAnsibleIni(const Text& text);
void readAnsibleIni(const Text& text, Roster& roster);

bool looksLikeSshConfig(const Text& text);
void readSshConfig(const Text& text, Roster& roster);

bool looksLikeCsv(const Text& text);
void readCsv(const Text& text, Roster& roster);

bool looksLikeMpiHosts(const Text& text);
void readMpiHosts(const Text& text, Roster& roster);

void readPlainList(const Text& text, Roster& roster);

} // namespace fg::inventory
