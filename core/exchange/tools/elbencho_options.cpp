#include "core/exchange/tools/elbencho.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <algorithm>
#include <array>
#include <utility>

namespace fg::tools {
namespace {

constexpr auto shortNames = std::to_array<std::pair<char, std::string_view>>({
    {'b', "block"},
    {'c', "configfile"},
    {'D', "deldirs"},
    {'d', "mkdirs"},
    {'F', "delfiles"},
    {'i', "iterations"},
    {'N', "files"},
    {'n', "dirs"},
    {'r', "read"},
    {'s', "size"},
    {'t', "threads"},
    {'w', "write"},
});

/// They choose phases or output, or become settings of ours.
constexpr std::string_view plainFlags =
    "read,write,stat,mkdirs,deldirs,delfiles,direct,rand,sync,dropcache,infloop,allelapsed,cpu,dirstats,lat,lathisto,"
    "latpercent,live1,live1n,livecsvex,nolive,nocsvlabels,no0usecerr,nodelerr,nodiocheck,nopathexp,svcelapsed,base10";
constexpr std::string_view plainValued =
    "block,size,threads,dirs,files,iodepth,rwmixpct,timelimit,iterations,hosts,hostsfile,numhosts,port,label,log,"
    "resfile,csvfile,jsonfile,livecsv,liveint,latpercent9s,phasedelay,start,svcupint,svcpwfile,svcstats,blockvaralgo,"
    "randalgo,randamount";
constexpr std::string_view otherFlags = "backward,cufile,cufiledriveropen,cuhostbufreg,dirsharing,gds,gdsbufreg,"
                                        "gpuperservice,mmap,netbench,nofdsharing,norandalign,nosvcshare,preallocfile,"
                                        "randalign,readinline,statinline,strided,trunc,trunctosize";

std::optional<double> sizeOf(const std::string& text)
{
    // Its suffixes are powers of 1024, with or without a B.
    const std::string lower = lowerCase(text);
    try {
        return static_cast<double>(parseBytes(lower.substr(0, lower.find('b'))).count);
    } catch (const BadInput&) {
        return std::nullopt;
    }
}

/// Of "a,b" and "node[1-4,7]". None where the shell had a part in it.
std::optional<double> namesIn(std::string_view list)
{
    double total = 0;
    double product = 0;
    for (std::size_t at = 0; at < list.size(); ++at) {
        if (list[at] == ',' || list[at] == ' ') {
            total += std::exchange(product, 0);
            continue;
        }
        product = std::max(product, 1.0);
        if (list[at] == '[') {
            const std::size_t end = std::min(list.find(']', at), list.size());
            const std::string ranges = replaceAll(list.substr(at + 1, end - at - 1), " ", ",");
            double count = 0;
            for (const std::string_view range : split(ranges, ',')) {
                const std::vector<std::string_view> ends = split(range, '-');
                count += figureIn(ends.back()).value_or(0) - figureIn(ends.front()).value_or(0) + 1;
            }
            product *= count;
            at = end;
        }
    }
    total += product;
    const bool isPlain = list.find_first_of("${`*") == std::string_view::npos;
    return isPlain && total >= 1 && total <= 1e6 ? std::optional(total) : std::nullopt;
}

/// Turns "-wt8" into "--write --threads=8".
std::vector<std::string> spelledOut(const std::vector<std::string>& arguments)
{
    std::vector<std::string> words;
    for (const std::string& argument : arguments) {
        if (argument.size() < 2 || argument[0] != '-' || argument[1] == '-') {
            words.push_back(argument);
            continue;
        }
        for (std::size_t at = 1; at < argument.size(); ++at) {
            const auto* const known = std::ranges::find(shortNames, argument[at], [](auto pair) { return pair.first; });
            const std::string name = known == shortNames.end() ? argument.substr(at, 1) : std::string(known->second);
            const bool takesRest = !isAmong(name, plainFlags) && at + 1 < argument.size();
            words.push_back("--" + name + (takesRest ? "=" + argument.substr(at + 1) : ""));
            at = takesRest ? argument.size() : at;
        }
    }
    return words;
}

} // namespace

ElbenchoOptions::ElbenchoOptions(const std::vector<std::string>& arguments)
{
    const std::vector<std::string> words = spelledOut(arguments);
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        if (!word.starts_with("--")) {
            paths.push_back(word);
        } else if (const std::size_t sign = word.find('='); sign != std::string::npos) {
            values[word.substr(2, sign - 2)] = word.substr(sign + 1);
        } else {
            const std::string name = word.substr(2);
            const bool canTake = at + 1 < words.size() && !words[at + 1].starts_with("--");
            // Of an option that is not known, the last word is taken for a path.
            const bool takes = canTake && !isAmong(name, plainFlags) && !isAmong(name, otherFlags) &&
                               (isAmong(name, plainValued) || at + 2 < words.size() || !paths.empty());
            values[name] = takes ? words[++at] : "";
        }
    }
}

std::string ElbenchoOptions::text(std::string_view name) const
{
    const auto found = values.find(name);
    return found == values.end() ? "" : found->second;
}

ElbenchoFigures ElbenchoOptions::figures() const
{
    ElbenchoFigures found;
    // What the command leaves out may be in that file.
    const bool hasDefaults = !values.empty() && !has("configfile");
    const auto put = [&](const char* heading, bool isGiven, std::optional<double> value, std::optional<double> usual) {
        if (isGiven ? value.has_value() : hasDefaults && usual) {
            found[heading] = isGiven ? *value : *usual;
        }
    };
    put("threads", has("threads"), figureIn(text("threads")), 1);
    put("io depth", has("iodepth"), figureIn(text("iodepth")), 1);
    put("dirs", has("dirs"), figureIn(text("dirs")), 1);
    put("files", has("files"), sizeOf(text("files")), 1);
    put("block size", has("block"), sizeOf(text("block")), mib);
    put("file size", has("size"), sizeOf(text("size")), std::nullopt);
    put("direct io", has("direct") || has("gds"), 1, 0);
    put("random", has("rand"), 1, 0);
    const std::optional<double> hosts = has("numhosts") ? figureIn(text("numhosts")) : namesIn(text("hosts"));
    put("hosts", has("hosts") || has("hostsfile"), hosts, 1);
    put("paths", true, namesIn(join(paths, ",")), std::nullopt);
    return found;
}

std::vector<std::string> ElbenchoOptions::others() const
{
    std::vector<std::string> found;
    for (const auto& [name, value] : values) {
        if (!isAmong(name, plainFlags) && !isAmong(name, plainValued) && (name != "blockvarpct" || value != "100")) {
            // S3's options hold keys and addresses.
            found.push_back("--" + name + (value.empty() || name.starts_with("s3") ? "" : " " + value));
        }
    }
    return found;
}

} // namespace fg::tools
