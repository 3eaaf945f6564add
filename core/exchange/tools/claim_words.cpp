#include "core/exchange/tools/claim_words.h"

#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fg::tools {
namespace {

constexpr std::string_view byteUnits =
    "b,byte,bytes,kb,mb,gb,tb,kib,mib,gib,tib,kbyte,mbyte,gbyte,kbytes,mbytes,gbytes";
constexpr std::string_view readWords = "read,reads,reading,rd,randread,seqread,lesen,lecture";
constexpr std::string_view writeWords = "write,writes,writing,wr,randwrite,seqwrite,schreiben,écriture";

bool isSmall(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

/// With blanks between its words, also those of "BlockSize", and around "/" and "%".
std::string spacedOut(std::string_view text)
{
    const std::string plain =
        replaceAll(replaceAll(replaceAll(text.substr(0, 500), "I/O", "IO"), "i/o", "io"), "\u00a0", " ");
    std::string spaced;
    for (std::size_t at = 0; at < plain.size(); ++at) {
        const char letter = plain[at];
        const bool beforeDigit = at + 1 < plain.size() && figureIn(plain.substr(at + 1, 1));
        if (letter == '/' || letter == ':' || letter == '%') {
            spaced += letter == '%' ? " % " : " / ";
        } else if (has("_-()[]{},;*@=#?'\"", std::string_view(&letter, 1)) || (letter == '.' && !beforeDigit)) {
            spaced += ' ';
        } else {
            const bool startsWord =
                letter >= 'A' && letter <= 'Z' && at > 1 && isSmall(plain[at - 1]) && isSmall(plain[at - 2]);
            spaced.append(startsWord ? 1 : 0, ' ').append(1, letter);
        }
    }
    return spaced;
}

/// A text's words, with "GB per second" and "4 KiB" each as one.
class ClaimWords {
public:
    explicit ClaimWords(std::string_view text)
    {
        const std::vector<std::string> parts = wordsOf(spacedOut(text));
        for (std::size_t at = 0; at < parts.size(); ++at) {
            const std::string word = lowerCase(parts[at]);
            const std::string last = lower.empty() ? "" : lower.back();
            const bool secondIsNext = at + 1 < parts.size() && isAmong(lowerCase(parts[at + 1]), "s,sec,second");
            if (!last.empty() && isAmong(word, "/,per") && secondIsNext) {
                extend("/s");
                ++at;
            } else if (word == "s" && isAmong(last, byteUnits)) {
                extend("/s");
            } else if (figureIn(last) && (isAmong(word, byteUnits) || word == "k")) {
                extend(parts[at]);
            } else {
                written.push_back(parts[at]);
                lower.push_back(word);
            }
        }
    }

    /// The place of the first that is in the list, or the number of words.
    [[nodiscard]] std::size_t find(std::string_view list) const
    {
        return std::ranges::find_if(lower, [&](const std::string& word) { return isAmong(word, list); }) -
               lower.begin();
    }
    [[nodiscard]] bool says(std::string_view list) const { return find(list) < lower.size(); }
    /// Empty past either end.
    [[nodiscard]] std::string at(std::size_t place) const { return place < lower.size() ? lower[place] : ""; }

    template <class Test>
    [[nodiscard]] std::string firstWritten(Test test) const
    {
        const auto found = std::ranges::find_if(lower, test);
        return found == lower.end() ? "" : written[found - lower.begin()];
    }

    std::vector<std::string> written;
    std::vector<std::string> lower;

private:
    void extend(const std::string& ending)
    {
        written.back() += ending;
        lower.back() += lowerCase(ending);
    }
};

bool isRateUnit(std::string_view word)
{
    const std::string_view amount = word.substr(0, std::max<std::size_t>(word.size(), 2) - 2);
    return (word.ends_with("/s") || word.ends_with("ps")) &&
           (isAmong(amount, byteUnits) || isAmong(amount, "kbit,mbit,gbit,tbit"));
}

/// "70/30", "70R/30W", "70% read", "30% writes", or one direction alone.
std::optional<double> readPercentIn(const ClaimWords& words, bool leadsWithWrites)
{
    const std::size_t reads = words.find(readWords);
    const std::size_t writes = words.find(writeWords);
    const auto share = [&](std::size_t place) {
        const std::string word = words.at(place);
        return figureIn(word.ends_with('r') || word.ends_with('w') ? word.substr(0, word.size() - 1) : word);
    };
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        const std::optional<double> first = share(at);
        const bool isPercent = words.at(at + 1) == "%";
        const std::size_t next = at + (isPercent ? 2 : 1);
        if (first && words.at(next) == "/" && *first + share(next + 1).value_or(-1) == 100) {
            const bool isOfWrites =
                words.at(at).ends_with('w') || (words.says(readWords) && writes < reads) || leadsWithWrites;
            return isOfWrites ? 100 - *first : *first;
        }
        if (first && *first <= 100 && isPercent && next < words.lower.size() && (next == reads || next == writes)) {
            return next == reads ? *first : 100 - *first;
        }
    }
    if (words.says(readWords) == words.says(writeWords) || words.says("mixed,mix,mostly,heavy,intensive")) {
        return std::nullopt;
    }
    return reads < writes ? 100 : 0;
}

/// The only size in it that can be a block's.
std::string blockSizeIn(const ClaimWords& words)
{
    std::set<std::string> sizes;
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        const std::string& word = words.lower[at];
        const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
        const std::uint64_t number = wholeOf(figureIn(word.substr(0, digits)).value_or(0));
        const std::string unit = word.substr(digits);
        const bool isSize =
            isAmong(unit, "k,kb,kib") || (isAmong(unit, "m,mb,mib") && number <= 64) || (unit == "b" && number >= 512);
        // "4K IOPS" is of 4 KiB, and "2M IOPS" is two million.
        const bool counts = isAmong(words.at(at + 1), "file,files,object,objects,dataset,cache") ||
                            (unit == "m" && words.at(at + 1) == "iops");
        if (isSize && !counts && number > 0 && (number & (number - 1)) == 0) {
            sizes.insert(words.written[at]);
        }
    }
    return sizes.size() == 1 ? *sizes.begin() : "";
}

/// "IOPS per client" is not the figure of all clients, and "total threads" not those of one.
bool isOfAnotherScope(const ClaimWords& words, std::string_view key)
{
    if (key == "workers" || key == "queue_depth") {
        return words.says("total,aggregate");
    }
    const std::size_t per = words.find("per,/");
    return words.says("stdev,stddev,std,deviation,samples") ||
           isAmong(words.at(per + 1), "client,node,host,server,gpu,drive,ssd,disk,thread,job,rack,watt,w,tb,u,port");
}

/// The first that fits holds.
constexpr auto keyWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"unit", "unit,units,uom,einheit,unité"},
    {"latency", "latency,latencies,lat,clat,latenz,latence,response,antwortzeit"},
    {"iops", "iops,kiops,miops,ops/s,kops/s,op/s,io/s,ios/s,operations/s"},
    {"link", "link,network,nic,port,interconnect,fabric,netzwerk"},
    {"throughput", "throughput,bandwidth,bw,tput,durchsatz,bandbreite,débit"},
    {"links", "links,ports,nics"},
    {"statistic", "statistic,percentile"},
    {"block_size", "block,blocksize,bs,iosize,xfer,blockgröße,blockgroesse,blockgrösse"},
    {"queue_depth", "qd,depth,iodepth,queue,queuedepth,oio,outstanding,warteschlangentiefe"},
    {"workers", "workers,threads,thread,jobs,numjobs,processes"},
    {"clients", "clients,hosts,initiators"},
    {"cache", "cache,caching,direct"},
    {"read_percent", "mix,rwmix,rwmixread,readpct,leseanteil"},
    {"pattern", "pattern,access,rw,operation,op,direction,muster,zugriffsmuster,zugriff"},
    {"conditions", "conditions,condition,configuration,config,parameters,bedingungen"},
    {"source", "source,reference,url,document,quelle"},
    {"note", "note,notes,comment,comments,remark,remarks,bemerkung,anmerkung,kommentar"},
    {"vendor", "vendor,supplier,manufacturer,candidate,hersteller,anbieter"},
    {"product", "product,model,system,produkt,modell"},
    {"metric", "metric,measure,measurement,kpi,parameter,spec,specification,kennzahl,metrik"},
    {"value", "value,result,claimed,figure,wert,ergebnis,valeur"},
    {"name", "name,test,workload,claim,scenario,description,benchmark,profile,case,bezeichnung,szenario"},
});

/// For headings in which no one word tells.
std::string_view keyOfPhrase(const ClaimWords& words, std::string_view plainKey)
{
    const bool hasRate = std::ranges::any_of(words.lower, isRateUnit);
    if (plainKey == "latency" && words.says("type,kind,statistic,stat,metric")) {
        return "statistic";
    }
    if (plainKey == "link" && words.says("count,number") && !hasRate) {
        return "links";
    }
    if (isAmong(plainKey, "latency,iops,link,links,throughput")) {
        return plainKey;
    }
    if (hasRate) {
        return "throughput";
    }
    if (words.says("ns,us,µs,μs,ms,usec,msec") && !statisticIn(join(words.lower, " ")).empty()) {
        return "latency";
    }
    if (words.says("size") && words.says("io,transfer,request,record")) {
        return "block_size";
    }
    if (words.says("client") && (words.lower.size() == 1 || words.says("count,nodes")) &&
        !isAmong(plainKey, "workers,queue_depth")) {
        return "clients";
    }
    const auto isOfMix = [](const std::string& word) {
        return isAmong(word, readWords) || isAmong(word, writeWords) ||
               isAmong(word, "r,w,/,%,percent,percentage,pct,ratio,share");
    };
    const bool hasDirection = words.says(readWords) || words.says(writeWords) || words.says("r");
    if (hasDirection && std::ranges::all_of(words.lower, isOfMix)) {
        return "read_percent";
    }
    return words.says("type") && words.says("io") ? "pattern" : plainKey;
}

std::string unitOf(const ClaimWords& words, std::string_view key)
{
    if (key == "throughput" || key == "link") {
        return words.firstWritten([](const std::string& word) { return isRateUnit(word) || word == "gbe"; });
    }
    if (key == "latency") {
        return timeUnitOf(words.firstWritten([](const std::string& word) { return !timeUnitOf(word).empty(); }));
    }
    if (key == "block_size") {
        return words.firstWritten([](const std::string& word) { return isAmong(word, byteUnits) || word == "k"; });
    }
    if (key == "iops" && words.says("k,kiops,kops/s,thousand,thousands,tsd,x1000,000,000s,1000s")) {
        return "k";
    }
    if (key == "iops" && words.says("m,miops,million,millions,mio")) {
        return "M";
    }
    return key == "read_percent" && words.says("%,percent,percentage,pct,rwmixread,readpct") ? "%" : "";
}

} // namespace

ClaimHeading::ClaimHeading(std::string_view heading) : text(replaceAll(printable(trim(heading), 120), "\n", " "))
{
    const ClaimWords words(text);
    const auto* const found =
        std::ranges::find_if(keyWords, [&](const auto& entry) { return words.says(entry.second); });
    key = keyOfPhrase(words, found == keyWords.end() ? "" : found->first);
    unit = unitOf(words, key);
    statistic = key == "latency" ? statisticIn(text) : "";
    leadsWithWrites = words.find(writeWords) < words.find(readWords);
    if (isFigure()) {
        conditions = conditionsIn(text);
    }
    if (statistic == "other" || ((isFigure() || isAmong(key, "workers,queue_depth")) && isOfAnotherScope(words, key))) {
        key.clear();
    }
}

bool ClaimHeading::isCondition() const
{
    return isAmong(key,
                   "block_size,read_percent,pattern,queue_depth,workers,clients,cache,link,links,statistic,conditions");
}

SettingTexts conditionsIn(std::string_view text, bool leadsWithWrites)
{
    const ClaimWords words(text);
    SettingTexts conditions;
    const bool isRandom = words.says("random,rand,rnd,randread,randwrite,randrw,zufällig,aléatoire");
    if (isRandom != words.says("sequential,seq,seqread,seqwrite,sequenziell,sequentiell,séquentiel")) {
        conditions["pattern"] = isRandom ? "random" : "sequential";
    }
    if (const std::optional<double> reads = readPercentIn(words, leadsWithWrites)) {
        conditions["read_percent"] = fmt::format("{}%", *reads);
    }
    if (const std::string size = blockSizeIn(words); !size.empty()) {
        conditions["block_size"] = size;
    }
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        const std::string& word = words.lower[at];
        const std::string depth = isAmong(word, "qd,iodepth,depth")
                                      ? words.at(at + 1)
                                      : word.substr(word.starts_with("qd") ? 2 : word.size());
        if (const double value = figureIn(depth).value_or(0); value >= 1 && !has(depth, ".")) {
            conditions["queue_depth"] = std::to_string(wholeOf(value));
        }
    }
    return conditions;
}

std::string statisticIn(std::string_view text)
{
    const ClaimWords words(replaceAll(replaceAll(text, "99_9", "99.9"), "99,9", "99.9"));
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        std::string_view word = words.lower[at];
        const bool isMarked = word.starts_with('p') || word.ends_with("th") || words.lower.size() == 1 ||
                              isAmong(words.at(at + 1), "percentile,pct") ||
                              (words.at(at + 1) == "%" && word.starts_with('9'));
        word.remove_prefix(word.starts_with('p') ? 1 : 0);
        word.remove_suffix(word.ends_with("th") ? 2 : 0);
        if (isMarked && figureIn(word)) {
            return isAmong(word, "50,95,99,99.9,999") ? "p" + replaceAll(word, "999", "99.9") : "other";
        }
    }
    constexpr auto named = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"mean", "mean,avg,average,mittel,mittlere,mittelwert,durchschnitt,moyenne"},
        {"p50", "median"},
        {"max", "max,maximum,worst"},
        {"other", "min,minimum,best"},
    });
    const auto* const found = std::ranges::find_if(named, [&](const auto& entry) { return words.says(entry.second); });
    return found == named.end() ? "" : std::string(found->first);
}

std::string timeUnitOf(std::string_view word)
{
    constexpr auto units = std::to_array<std::string_view>({
        "ns,nsec,nanoseconds",
        "us,µs,μs,usec,usecs,µsec,μsec,microsecond,microseconds",
        "ms,msec,msecs,millisecond,milliseconds",
        "s,sec,secs,seconds",
    });
    const auto* const found =
        std::ranges::find_if(units, [&](std::string_view list) { return isAmong(lowerCase(word), list); });
    return found == units.end() ? "" : std::string(found->substr(0, found->find(',')));
}

} // namespace fg::tools
