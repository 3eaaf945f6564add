#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A formula is numbers, {names}, + - * / and brackets: "{gpus}*{gpu_hour}*8760". The text that is worked out here is
// the text that a spreadsheet gets, so the two cannot drift apart.
namespace fg {

/// By name. What is unknown is absent.
using Amounts = std::map<std::string, double, std::less<>>;

std::optional<double> amountIn(const Amounts& amounts, std::string_view name);

/// Each once, in order.
std::vector<std::string> namesIn(std::string_view formula);
/// With what `replacement` gives in place of each name and its braces.
std::string withNames(std::string_view formula, const std::function<std::string(const std::string&)>& replacement);
/// Whether it only multiplies its names. One zero among them then makes it zero, whatever the others are.
bool isProduct(std::string_view formula);

/// None if it needs a name that is unknown, or divides by zero.
std::optional<double> evaluate(std::string_view formula, const Amounts& amounts);

} // namespace fg
