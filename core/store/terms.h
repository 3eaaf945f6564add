#pragma once

#include "core/terms/term.h"

#include <filesystem>

// An evaluation's terms lie beside its runs, and are written as its margin is. All of these throw BadInput or Error.
namespace fg {

/// In the order in which they were added.
Terms termsOf(const std::filesystem::path& evaluation);

/// Replaces the one with its id, or else adds it, and returns it as stored. The caller has checked it, but for one
/// thing: it throws BadTerm if another term has the same identity.
Term saveTerm(const std::filesystem::path& evaluation, Term term);
void removeTerm(const std::filesystem::path& evaluation, const std::string& id);

} // namespace fg
