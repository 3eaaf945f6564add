#include "core/query/telling.h"

#include "core/measure/text.h"
#include "core/query/replacer.h"
#include "core/settings/bucket.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::string_view everydayWords =
    " admin all and appliance array baseline big block box cache candidate cheap checkpoint client cloud cluster cold "
    "corp cost current data dev direct disk drive ext4 fabric fast file files flash for fs fuse gmbh gpu gpus hdd host "
    "inc large local localhost ltd memory metadata mix mnt nas network networks new nfs nfs3 nfs4 node none nvme "
    "object old on option over overlay parallel pro rack ram random rdma read reads remote root san scale scratch "
    "server shared simulated slice slow small ssd storage store system systems tcp technologies test the tier tmp "
    "tmpfs training user vendor warm with write writes xfs ";

struct Accent {
    std::string_view letter;
    std::string_view plain;
    std::string_view spelt;
};

constexpr auto accents = std::to_array<Accent>(
    {{"ä", "a", "ae"},  {"ö", "o", "oe"}, {"ü", "u", "ue"}, {"ß", "ss", "ss"}, {"å", "a", "aa"}, {"ø", "o", "oe"},
     {"æ", "ae", "ae"}, {"á", "a", "a"},  {"à", "a", "a"},  {"â", "a", "a"},   {"ã", "a", "a"},  {"ç", "c", "c"},
     {"é", "e", "e"},   {"è", "e", "e"},  {"ê", "e", "e"},  {"ë", "e", "e"},   {"í", "i", "i"},  {"ï", "i", "i"},
     {"ñ", "n", "n"},   {"ó", "o", "o"},  {"ô", "o", "o"},  {"ú", "u", "u"}});

std::string without(std::string text, std::string_view Accent::* form)
{
    for (const Accent& accent : accents) {
        text = replaceAll(text, accent.letter, accent.*form);
    }
    return text;
}

bool isLetter(char byte)
{
    return std::isalpha(static_cast<unsigned char>(byte)) != 0;
}

bool isAlphanumeric(char byte)
{
    return std::isalnum(static_cast<unsigned char>(byte)) != 0;
}

bool isAddress(std::string_view token)
{
    in6_addr parsed{};
    const std::string host(token.substr(0, token.find(':')));
    const std::size_t at = token.find('@');
    const bool domain = std::ranges::count(host, '.') > 1 && isLetter(host.front()) &&
                        std::ranges::all_of(host.substr(host.rfind('.') + 1), isLetter) &&
                        host.size() - host.rfind('.') > 2;
    return domain || (at != std::string_view::npos && at > 0) || inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
           inet_pton(AF_INET6, std::string(token).c_str(), &parsed) == 1;
}

} // namespace

bool isTelling(std::string_view word)
{
    const bool oneLetter = characterLength(word) == word.size();
    const bool smallNumber = word.size() < 4 && word.find_first_not_of("0123456789") == std::string_view::npos;
    return !oneLetter && !smallNumber && everydayWords.find(' ' + folded(word) + ' ') == std::string_view::npos;
}

std::vector<std::string> spellingsOf(std::string_view name)
{
    std::vector<std::string> spellings{std::string(name)};
    const std::string own = folded(name);
    for (const std::string& form : {own, without(own, &Accent::plain), without(own, &Accent::spelt)}) {
        // "=1+1" must not come to stand for 11.
        if (std::ranges::any_of(form, isLetter)) {
            spellings.push_back(form);
            for (const char* gap : {" ", "-", "_", ".", ""}) {
                spellings.push_back(join(wordsIn(form), gap));
            }
        }
    }
    return spellings;
}

std::vector<std::string> serversIn(std::string_view source)
{
    source.remove_prefix(source.starts_with("//") ? 2 : 0);
    std::string list(source.substr(0, source.find('/')));
    std::ranges::replace_if(list, [](char byte) { return byte == '@' || byte == ':'; }, ',');
    std::vector<std::string> servers;
    for (const std::string_view server : split(list, ',')) {
        if (server.size() > 2 && isTelling(server)) {
            servers.emplace_back(server);
        }
    }
    return servers;
}

std::vector<std::string> serversOfBucket(std::string_view storedPath)
{
    std::vector<std::string> names;
    for (const std::string& url : endpointsIn(storedPath)) {
        const std::string_view authority = std::string_view(url).substr(url.rfind('/') + 1);
        const bool isBracketed = authority.starts_with('[');
        const std::string_view host =
            authority.substr(0, authority.find(isBracketed ? ']' : ':')).substr(isBracketed ? 1 : 0);
        names.push_back(url);
        if (isTelling(host)) {
            names.insert(names.end(), {std::string(authority), std::string(host)});
        }
    }
    return names;
}

std::vector<std::string> namesOfBucket(std::string_view storedPath)
{
    if (!isBucketPath(storedPath)) {
        return {};
    }
    std::vector<std::string> names = serversOfBucket(storedPath);
    const std::string path = plannedPathOf(storedPath);
    names.push_back(path);
    if (const std::string_view bucket = split(path, '/').at(2); isTelling(bucket)) {
        names.emplace_back(bucket);
    }
    return names;
}

std::string withoutAddresses(std::string_view text)
{
    const auto inToken = [](char byte) { return isAlphanumeric(byte) || std::string_view(".:@_-").find(byte) < 5; };
    std::string result;
    while (!text.empty()) {
        std::size_t length = std::ranges::find_if_not(text, inToken) - text.begin();
        // A sentence's own full stop or colon is no part of it.
        while (length > 0 && !isAlphanumeric(text[length - 1])) {
            --length;
        }
        const std::string_view token = text.substr(0, std::max<std::size_t>(length, 1));
        result += length > 0 && isAddress(token) ? hiddenWord : token;
        text.remove_prefix(token.size());
    }
    return result;
}

} // namespace fg
