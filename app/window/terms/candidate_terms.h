#pragma once

#include "app/window/terms/term_form.h"

class QPushButton;

namespace fg {

class Picker;
class Swatch;

/// A table that has one term for each candidate: a picker, and the form of whoever is picked.
class CandidateTerms : public QWidget {
public:
    CandidateTerms(TermBook& book, const std::string& table, const TermFormOptions& options = {});

    /// Picks the candidate and gives its form the focus.
    void reveal(const std::string& candidate, std::string_view key = {});

private:
    [[nodiscard]] TermPlace placeOf(const std::string& candidate) const;
    void follow();

    TermBook* book_;
    std::string table_;
    std::string candidate_;
    Swatch* swatch_;
    Picker* picker_;
    QPushButton* remove_;
    TermForm* form_;
};

} // namespace fg
