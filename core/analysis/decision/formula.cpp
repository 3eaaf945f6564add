#include "core/analysis/decision/formula.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace fg {
namespace {

/// From left to right, as a spreadsheet does. Formulas are the program's own, so a wrong one is a mistake in it.
class Calculator {
public:
    Calculator(std::string_view formula, const Amounts& amounts) : rest_(formula), amounts_(amounts) {}

    double whole()
    {
        const double value = sum();
        require(rest_.empty());
        return value;
    }

private:
    double sum()
    {
        double value = product();
        while (rest_.starts_with('+') || rest_.starts_with('-')) {
            const bool adds = next() == '+';
            value += adds ? product() : -product();
        }
        return value;
    }

    double product()
    {
        double value = factor();
        while (rest_.starts_with('*') || rest_.starts_with('/')) {
            const bool multiplies = next() == '*';
            value = multiplies ? value * factor() : value / factor();
        }
        return value;
    }

    double factor()
    {
        double value = 0;
        if (rest_.starts_with('(')) {
            next();
            value = sum();
            require(next() == ')');
        } else if (rest_.starts_with('{')) {
            const std::size_t end = rest_.find('}');
            require(end != std::string_view::npos);
            value = amounts_.find(rest_.substr(1, end - 1))->second;
            rest_.remove_prefix(end + 1);
        } else {
            const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
            require(error == std::errc());
            rest_.remove_prefix(end - rest_.data());
        }
        return value;
    }

    char next()
    {
        require(!rest_.empty());
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        return letter;
    }

    void require(bool holds) const
    {
        if (!holds) {
            throw std::logic_error("a formula is malformed before \"" + std::string(rest_) + "\"");
        }
    }

    std::string_view rest_;
    const Amounts& amounts_;
};

} // namespace

std::optional<double> amountIn(const Amounts& amounts, std::string_view name)
{
    const auto found = amounts.find(name);
    return found == amounts.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> namesIn(std::string_view formula)
{
    std::vector<std::string> names;
    withNames(formula, [&](const std::string& name) {
        if (std::ranges::find(names, name) == names.end()) {
            names.push_back(name);
        }
        return std::string();
    });
    return names;
}

std::string withNames(std::string_view formula, const std::function<std::string(const std::string&)>& replacement)
{
    std::string result;
    while (true) {
        const std::size_t start = formula.find('{');
        const std::size_t end = formula.find('}', start);
        if (end == std::string_view::npos) {
            return result.append(formula);
        }
        result.append(formula.substr(0, start));
        result += replacement(std::string(formula.substr(start + 1, end - start - 1)));
        formula.remove_prefix(end + 1);
    }
}

bool isProduct(std::string_view formula)
{
    const std::string shape = withNames(formula, [](const std::string&) { return "x"; });
    return shape.find_first_not_of("x*/.0123456789") == std::string::npos && shape.find("/x") == std::string::npos;
}

std::optional<double> evaluate(std::string_view formula, const Amounts& amounts)
{
    const std::vector<std::string> names = namesIn(formula);
    if (isProduct(formula) &&
        std::ranges::any_of(names, [&](const std::string& name) { return amountIn(amounts, name) == 0.0; })) {
        return 0;
    }
    if (!std::ranges::all_of(names, [&](const std::string& name) { return amounts.contains(name); })) {
        return std::nullopt;
    }
    const double value = Calculator(formula, amounts).whole();
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

} // namespace fg
