#include "core/exchange/tools/claim_heading.h"

#include "core/exchange/tools/claim_words.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"

#include <algorithm>
#include <array>

namespace fg::tools {
namespace {

template <class Test>
std::string firstWritten(const ClaimWords& words, Test test)
{
    const auto found = std::ranges::find_if(words.lower, test);
    return found == words.lower.end() ? "" : words.written[found - words.lower.begin()];
}

bool isRateUnit(std::string_view word)
{
    const std::string_view amount = word.substr(0, std::max<std::size_t>(word.size(), 2) - 2);
    return (word.ends_with("/s") || word.ends_with("ps")) &&
           (isAmong(amount, byteUnits) || isAmong(amount, "kbit,mbit,gbit,tbit"));
}

/// "IOPS per client" is not the figure of all clients, and "total threads" not those of one.
bool isOfAnotherScope(const ClaimWords& words, std::string_view key)
{
    if (key == "workers" || key == "queue_depth") {
        return words.says("total,aggregate");
    }
    constexpr std::string_view parts = "client,node,host,server,gpu,drive,ssd,disk,thread,job,rack,watt,tb,u,port,core,"
                                       "process,worker,stream,appliance,enclosure,controller,knoten,ru,kw,tib,pb,gb,"
                                       "dollar,$,€";
    for (std::size_t at = 1; at < words.lower.size(); ++at) {
        // Watts, but not the writes of "R/W".
        const bool isWatts = words.at(at) == "w" && (at < 2 || words.at(at - 2) != "r");
        if (isAmong(words.at(at - 1), "per,pro,je,/") && (isWatts || isAmong(words.at(at), parts))) {
            return true;
        }
    }
    return words.says("stdev,stddev,std,deviation,samples");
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

std::string_view keyOf(const ClaimWords& words)
{
    const auto* const found =
        std::ranges::find_if(keyWords, [&](const auto& entry) { return words.says(entry.second); });
    return keyOfPhrase(words, found == keyWords.end() ? "" : found->first);
}

/// Of "IOPS at 1 ms latency", the words before the condition.
ClaimWords subjectOf(std::string_view text)
{
    const std::string lower = lowerCase(text);
    std::size_t end = std::string::npos;
    for (const std::string_view mark : {"@", " at ", "(at ", "_at_", " under ", " below ", " bei "}) {
        end = std::min(end, lower.find(mark));
    }
    return ClaimWords(text.substr(0, end));
}

/// "k" for "IOPS (x 1000)", and "M" for "IOPS (x1,000,000)".
std::string magnitudeIn(const ClaimWords& words)
{
    const std::string text = replaceAll(" " + replaceAll(join(words.lower, " "), "×", " x") + " ", " 000", "000");
    const auto isTimes = [&](std::string_view factor) {
        return std::ranges::any_of(std::array{" x", " x ", " in "},
                                   [&](std::string lead) { return has(text, lead.append(factor).append(" ")); });
    };
    if (isTimes("1000000") || words.says("10^6,x10^6,10⁶,×10⁶")) {
        return "M";
    }
    if (isTimes("1000") ||
        words.says("k,kiops,kops/s,thousand,thousands,tsd,tausend,000,000s,1000s,10^3,x10^3,10³,×10³")) {
        return "k";
    }
    return words.says("m,miops,million,millions,mio") ? "M" : "";
}

std::string unitOf(const ClaimWords& words, std::string_view key)
{
    if (key == "throughput" || key == "link") {
        return firstWritten(words, [](const std::string& word) { return isRateUnit(word) || word == "gbe"; });
    }
    if (key == "latency") {
        return timeUnitOf(firstWritten(words, [](const std::string& word) { return !timeUnitOf(word).empty(); }));
    }
    if (key == "block_size") {
        return firstWritten(words, [](const std::string& word) { return isAmong(word, byteUnits) || word == "k"; });
    }
    if (key == "iops") {
        return magnitudeIn(words);
    }
    return key == "read_percent" && words.says("%,percent,percentage,pct,rwmixread,readpct") ? "%" : "";
}

} // namespace

ClaimHeading::ClaimHeading(std::string_view heading) : text(replaceAll(printable(trim(heading), 120), "\n", " "))
{
    const ClaimWords words(text);
    key = keyOf(subjectOf(text));
    if (!isFigure()) {
        key = keyOf(words);
    }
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

} // namespace fg::tools
