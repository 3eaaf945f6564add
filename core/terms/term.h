#pragma once

#include "core/measure/error.h"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Terms are what people bring to a decision, as against what was measured: requirements, claims, prices, answers and
// the report's words. Each key is described once, and its parsing, checks, form and reference follow from that.
namespace fg {

enum class TermType : std::uint8_t {
    /// One line.
    Text,
    /// Several lines.
    Prose,
    /// One of the key's choices, in any letter case.
    Choice,
    /// A name that the plan or the evaluation has.
    Candidate,
    Workload,
    /// The name of a [[feature]].
    Feature,
    /// "read.p99".
    Metric,
    /// A value of the term's `metric`, in that metric's unit.
    Limit,
    /// The rest are numbers that are not negative, in the unit given here. An amount: "1,250,000", "$1.25M".
    Money,
    Number,
    /// A whole number.
    Count,
    /// In percent: "80%", "80".
    Percent,
    /// Bytes.
    Size,
    /// Bytes per second: "10GB/s", "400Gb/s".
    Rate,
    /// Nanoseconds.
    Time,
    /// Not a number: a PNG, JPEG or SVG. A plan names a file; a term holds "data:image/png;base64,...".
    Image,
};

struct TermKey {
    std::string_view name;
    /// "Support per year".
    std::string_view label;
    TermType type = TermType::Text;
    std::string_view help;
    /// What holds while it is not given. A quantity that nobody gave is unknown, so few have one.
    std::string_view byDefault;
    /// How to write it, for an empty field and for messages. Never a real price.
    std::string_view example;
    std::vector<std::string_view> choices;
    bool required = false;
    std::optional<double> least;
    std::optional<double> most;
    /// In a form, a heading before this key.
    std::string_view heading;
};

struct Term;

struct TermTable {
    /// As a plan calls it: "requirement".
    std::string_view name;
    /// "Requirement".
    std::string_view label;
    std::string_view help;
    /// The keys that tell its terms apart, so no two may be equal in all of them. Without any, there is only one term,
    /// and a plan writes [name] for [[name]].
    std::vector<std::string_view> identity;
    std::vector<TermKey> keys;
    /// For what takes more than one key to judge. Throws BadTerm.
    void (*check)(const Term&) = nullptr;
    /// A few words for a list: "small reads: read p99 ≤ 2 ms". They must come even from an unfinished term.
    std::string (*title)(const Term&) = nullptr;
};

/// What is wrong with one key, or with the whole term if `key` is empty.
class BadTerm : public BadInput {
public:
    BadTerm(std::string_view name, const std::string& message) : BadInput(message), key(name) {}

    std::string key;
};

/// One table's worth of values, as someone wrote them.
struct Term {
    std::string table;
    /// None is empty.
    std::map<std::string, std::string, std::less<>> values;
    /// The rest is the evaluation's, and blank until it has the term. The id stays through changes.
    std::string id;
    /// When a value last changed, but for a `name` or a `note`: ISO 8601, UTC; and the last run that there was then.
    std::string setAt;
    std::int64_t lastRun = 0;

    /// The value or the key's default, or else empty. A choice is spelt as its key spells it.
    [[nodiscard]] std::string text(std::string_view key) const;
    /// The same in the unit of the key's type. None unless there is one, and it can be read.
    [[nodiscard]] std::optional<double> number(std::string_view key) const;

    bool operator==(const Term&) const = default;
};

using Terms = std::vector<Term>;

/// In their order.
std::vector<const Term*> termsIn(const Terms& terms, std::string_view table);
/// The only one of its table, or the candidate's. Without one, a term with no values.
Term termIn(const Terms& terms, std::string_view table, std::string_view candidate = {});

std::span<const TermTable* const> termTables();
/// Null for a name that this version does not know.
const TermTable* termTable(std::string_view name);

/// What a term may refer to.
struct TermNames {
    std::vector<std::string> candidates;
    std::vector<std::string> workloads;
    std::vector<std::string> features;
};

/// Throws BadTerm for the first thing that is wrong, with the cause and the next step.
void checkTerm(const Term& term, const TermNames& names);
/// How one value was understood, to show beside it: "1,250,000.00", "30.0 TB". Empty where there is nothing to add.
/// Throws BadTerm.
std::string readBack(const Term& term, std::string_view key);

} // namespace fg
