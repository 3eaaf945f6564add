#include "core/measure/csv_rows.h"
#include "core/plan/inventory/formats.h"

#include <fmt/core.h>

namespace fg::inventory {
namespace {

/// How far down the headings may stand, below titles and blank rows.
constexpr std::size_t mostRowsAbove = 30;

using Cells = std::vector<std::string>;

/// "hostname" for "Host Name", "host_name" and "# Host-name".
std::string plainHeading(std::string_view cell)
{
    std::string heading = lowerCase(cell);
    std::erase_if(heading, [](char letter) { return std::string_view(" _-#*\n").find(letter) != std::string::npos; });
    return heading;
}

using Column = std::optional<std::size_t>;

/// The earlier of `names` are the surer.
Column columnOf(const Cells& headings, std::initializer_list<std::string_view> names)
{
    for (const std::string_view name : names) {
        if (const auto found = std::ranges::find(headings, name); found != headings.end()) {
            return found - headings.begin();
        }
    }
    return std::nullopt;
}

struct Header {
    char separator = ',';
    CsvRow row;
    Column host;
    Column rack;
    Column role;
    Column group;
    Column address;

    Header(char between, CsvRow headings) : separator(between), row(std::move(headings))
    {
        Cells names(row.cells.size());
        std::ranges::transform(row.cells, names.begin(), plainHeading);
        address = columnOf(names, {"address", "ipaddress", "ip", "ipv4", "primaryip", "ansiblehost"});
        rack = columnOf(names, {"rack", "rackname", "rackid", "racknumber", "rackno", "cabinet"});
        role = columnOf(names, {"role", "noderole", "devicerole"});
        group = columnOf(names, {"group", "groups", "partition"});
        host = columnOf(names, {"host", "hostname", "hosts", "hostnames", "nodename", "fqdn", "nodelist", "node",
                                "nodes", "servername", "devicename", "name"});
        // Alone on a line, "server" may well be a host.
        if (!host && known() > 0) {
            host = columnOf(names, {"server", "machine", "device"});
        }
        host = host ? host : address;
    }

    [[nodiscard]] std::size_t known() const
    {
        return std::ranges::count_if(std::array{host, rack, role, group, address == host ? Column() : address},
                                     &Column::has_value);
    }
};

/// The row with the most headings that mean something, as a title may be just "Nodes".
std::optional<Header> headerOf(const Text& text)
{
    std::optional<Header> best;
    const auto merit = [](const Header& header) { return std::pair(header.known(), header.row.cells.size()); };
    for (const char separator : {',', ';', '\t', '|', ' '}) {
        CsvRows rows(text.whole(), separator);
        for (std::optional<CsvRow> row = rows.next(); row && row->line <= mostRowsAbove; row = rows.next()) {
            const Header header(separator, *row);
            const bool isComment = !row->cells.empty() && row->cells[0].starts_with('#') && row->cells[0] != "#";
            const bool isWeak = separator == ' ' || isComment;
            if (header.host && header.known() > (isWeak ? 1 : 0) && (separator != ' ' || row->cells[0][0] != '#') &&
                (!best || (separator == ' ' ? header.known() > best->known() : merit(header) > merit(*best)))) {
                best = header;
            }
        }
    }
    // Below gpu01, a lone "node" is one more host.
    const auto isHostAbove = [&](const Line& line) {
        return line.number < best->row.line && hasDigit(line.text) && line.text.find(' ') == std::string_view::npos;
    };
    return best && best->row.cells.size() == 1 && std::ranges::any_of(text.lines(), isHostAbove) ? std::nullopt : best;
}

void checkShape(const CsvRow& row, const Header& header)
{
    const std::size_t width = header.row.cells.size();
    const auto isFilled = [](const std::string& cell) { return !cell.empty(); };
    const bool isWider = row.cells.size() > width && std::any_of(row.cells.begin() + width, row.cells.end(), isFilled);
    if (isWider || (header.separator == ' ' && row.cells.size() != width)) {
        throw BadInput(fmt::format("this row has {} under the {} of line {}, so which is which is unclear. Put quotes "
                                   "around a cell that has the separator in it, or save the table as CSV.",
                                   plural(row.cells.size(), "cell"), plural(width, "heading"), header.row.line));
    }
}

void readRow(const CsvRow& row, const Header& header, Roster& roster)
{
    const auto cell = [&](Column column) { return column && *column < row.cells.size() ? row.cells[*column] : ""; };
    const std::string host = cell(header.host);
    if (row.endsInQuotes) {
        throw BadInput("a quote that opens in this row never closes. Close it, or remove it.");
    }
    const std::string all = join(row.cells, "");
    // "#12" numbers a row.
    const bool isComment = all.starts_with('#') && !isNumber(row.cells[0].substr(row.cells[0].empty() ? 0 : 1));
    if (all.find_first_not_of("-=:") == std::string::npos || isComment ||
        plainHeading(host) == plainHeading(header.row.cells[*header.host])) {
        return;
    }
    if (host.empty() || isOneOf(lowerCase(host), {"total", "totals", "sum"}) ||
        isOneOf(lowerCase(row.cells[0]), {"total", "totals", "sum"})) {
        roster.note(fmt::format("Line {} names no host, and is skipped.", row.line));
        return;
    }
    checkShape(row, header);
    if (isNumber(host)) {
        throw BadInput(fmt::format("{} is a number, not a host. Head the column of names \"host\".", quote(host)));
    }
    const std::vector<Roster::Id> hosts = roster.add(host);
    const std::string rack = cell(header.rack);
    for (const Roster::Id id : hosts) {
        if (const std::string& earlier = roster.factOf(id, Fact::Rack);
            !earlier.empty() && !rack.empty() && earlier != rack) {
            throw BadInput(fmt::format("{} is in rack {} here and in {} above. Remove one of the rows.",
                                       quote(roster.nameOf(id)), quote(rack), quote(earlier)));
        }
    }
    roster.tellOfHosts(hosts, Fact::Rack, rack);
    roster.tellOfHosts(hosts, Fact::Role, cell(header.role));
    roster.tellOfHosts(hosts, Fact::Address, header.address == header.host ? "" : cell(header.address));
    // A role is a group too, so that hosts of other roles can be left out. sinfo stars the default partition.
    const std::string groups = cell(header.group) + "," + cell(header.role);
    for (const std::string_view group : itemsOf(groups, ",;*")) {
        roster.enrol(roster.group(group), hosts);
    }
}

} // namespace

bool looksLikeCsv(const Text& text)
{
    return headerOf(text).has_value();
}

void readCsv(const Text& text, Roster& roster)
{
    const Header header = headerOf(text).value();
    CsvRows rows(text.whole(), header.separator);
    while (const std::optional<CsvRow> row = rows.next()) {
        if (row->line > header.row.line) {
            text.at(row->line, [&] { readRow(*row, header, roster); });
        }
    }
    // A lone column is a list of the very hosts that are wanted.
    if (header.row.cells.size() > 1) {
        roster.judgeByNames();
    }
}

} // namespace fg::inventory
