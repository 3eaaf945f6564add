#include "core/exchange/fio/job_file.h"

#include "core/exchange/fio/job_options.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::size_t mostJobs = 1024;
/// fio has about 300, and its engines as many.
constexpr std::size_t mostOptions = 256;
constexpr std::size_t longestLine = 4096;
/// Each job has a copy of them.
constexpr std::size_t mostGlobalBytes = 16 * kib;

bool isOptionName(std::string_view name)
{
    return !name.empty() && name.size() < 64 &&
           std::ranges::all_of(
               name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; });
}

FioOption optionOf(std::string_view text)
{
    if (text.starts_with("include ") || text.starts_with("include\t")) {
        return {"include", std::string(trim(text.substr(8)))};
    }
    const std::size_t equals = std::min(text.find('='), text.size());
    std::string_view value = trim(text.substr(std::min(equals + 1, text.size())));
    if (value.size() > 1 && value.front() == value.back() && (value.front() == '"' || value.front() == '\'')) {
        value = value.substr(1, value.size() - 2);
    }
    return {std::string(trim(text.substr(0, equals))), std::string(value)};
}

bool tellsOfFio(std::string_view line)
{
    constexpr auto telling = std::to_array<std::string_view>({"rw", "bs", "bssplit", "ioengine", "iodepth", "numjobs",
                                                              "size", "filesize", "filename", "runtime", "include"});
    return std::ranges::count(telling, fioOptionName(optionOf(line.substr(0, 64)).name)) > 0;
}

/// As in fio, a comment can start anywhere.
std::string_view withoutComment(std::string_view line)
{
    return trim(line.substr(0, line.find_first_of("#;")));
}

/// "me@node:~$ ", "[root@node fio]# ", "PS C:\jobs> ", "$ ".
bool isPrompt(std::string_view line)
{
    const std::size_t end = std::min(line.find_first_of("$#>%"), line.size());
    const std::string_view before = line.substr(0, end);
    return end < line.size() && before.find('=') == std::string_view::npos &&
           (before.find_first_of("@~:") != std::string_view::npos || before.starts_with("bash-") ||
            (before.empty() && line.front() != '#'));
}

bool hasSections(std::span<const std::string_view> lines)
{
    bool inSection = false;
    bool tells = false;
    for (const std::string_view line : lines) {
        const std::string_view text = withoutComment(line);
        // A plan, and IO500's settings.
        if (text.starts_with("[[") || text.starts_with("[ior-")) {
            return false;
        }
        inSection = inSection || (text.starts_with('[') && text.ends_with(']'));
        tells = tells || (inSection && tellsOfFio(text));
    }
    return tells;
}

/// Where the options of a command such as "$ sudo fio --name=a" start, or the line's end.
std::size_t argumentsIn(std::string_view line)
{
    for (std::size_t at = line.find("fio "); at != std::string_view::npos; at = line.find("fio ", at + 1)) {
        const std::string_view rest = trim(line.substr(at + 4, 64));
        if ((at == 0 || line[at - 1] == ' ' || line[at - 1] == '/') && (rest.starts_with('-') || rest == "\\")) {
            return at + 4;
        }
    }
    return line.size();
}

/// Parted at spaces outside quotes, up to the first thing that only a shell would understand.
std::vector<std::string> wordsOf(std::string_view command)
{
    std::vector<std::string> words(1);
    char quoted = 0;
    for (const char letter : command) {
        if (quoted == 0 && std::string_view("|;&><").find(letter) != std::string_view::npos) {
            break;
        }
        if (letter == quoted || (quoted == 0 && (letter == '"' || letter == '\''))) {
            quoted = quoted == 0 ? letter : '\0';
        } else if (quoted == 0 && (letter == ' ' || letter == '\t')) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    std::erase(words, "");
    return words;
}

class JobFileReader {
public:
    explicit JobFileReader(const SourceFile& source) : source_(&source), lines_(split(source.text, '\n')) {}

    FioJobFile read()
    {
        const bool isFile = hasSections(lines_);
        for (line_ = 1; line_ <= lines_.size(); ++line_) {
            if (isFile) {
                readLine(trim(lines_[line_ - 1]));
            } else {
                readCommand();
            }
        }
        if (file_.jobs.empty()) {
            source_->refuse(0, "it has only global options, and no job. Add a section such as [reads] below them.");
        }
        if (!passedOver_.empty()) {
            file_.notes.push_back(fmt::format("These lines are no part of a job, and were passed over: {}.",
                                              printable(join(passedOver_, ", "), 200)));
        }
        return std::move(file_);
    }

private:
    void open(std::string_view name)
    {
        inSection_ = true;
        inGlobal_ = lowerCase(name) == "global";
        if (!inGlobal_) {
            file_.jobs.push_back({std::string(name), globals_});
        }
        if (file_.jobs.size() > mostJobs) {
            source_->refuse(line_, fmt::format("there are more than {} jobs. Convert a part of them.", mostJobs));
        }
    }

    void add(FioOption option)
    {
        std::vector<FioOption>& options = inGlobal_ ? globals_ : file_.jobs.back().options;
        std::erase_if(options, [&](const FioOption& each) { return each.name == option.name; });
        if (options.size() == mostOptions || option.value.size() > longestLine) {
            source_->refuse(line_, fmt::format("a job can have {} options of up to {} bytes. Check that this is a job "
                                               "file.",
                                               mostOptions, longestLine));
        }
        globalBytes_ += inGlobal_ ? option.value.size() : 0;
        if (globalBytes_ > mostGlobalBytes) {
            source_->refuse(line_, "the global options have over 16 KiB. Remove those that only name files.");
        }
        options.push_back(std::move(option));
    }

    void readLine(std::string_view line)
    {
        const std::string_view text = withoutComment(line);
        const FioOption option = optionOf(text);
        const bool isHeader = text.starts_with('[') && text.ends_with(']') &&
                              (!isPrompt(line) || line.find("]#") == std::string_view::npos);
        if (text.empty()) {
            return;
        }
        if (isHeader) {
            open(trim(text.substr(1, text.size() - 2)));
        } else if (inSection_ && isOptionName(option.name)) {
            if (text.ends_with('=') && line_ == lines_.size()) {
                source_->refuse(line_, fmt::format("the file ends in {}. Get the whole file.", quote(text)));
            }
            add(option);
        } else if (!inSection_ || isPrompt(line) || text.starts_with("```")) {
            passedOver_.push_back(std::to_string(line_));
        } else {
            source_->refuse(line_, fmt::format("{} is neither a [section] nor an option such as bs=4k. If the file was "
                                               "cut off, get the whole of it; otherwise remove the line.",
                                               quote(text)));
        }
    }

    void readCommand()
    {
        const std::string_view first = lines_[line_ - 1];
        std::string command(trim(first.substr(argumentsIn(first))));
        while (command.ends_with('\\') && line_ < lines_.size()) {
            const std::string_view next = trim(lines_[line_++]);
            command.back() = ' ';
            command += next.substr(next.starts_with("> ") ? 2 : 0);
        }
        const std::vector<std::string> words = wordsOf(command);
        // Commands run one after another, and share nothing.
        globals_ = {};
        globalBytes_ = 0;
        inGlobal_ = true;
        const std::size_t earlier = file_.jobs.size();
        for (std::size_t index = 0; index < words.size(); ++index) {
            const std::string& word = words[index];
            FioOption option = optionOf(word.substr(std::min(word.find_first_not_of('-'), word.size())));
            if (!word.starts_with('-') || !isOptionName(option.name)) {
                continue;
            }
            if (option.value.empty() && index + 1 < words.size() && !words[index + 1].starts_with('-')) {
                option.value = words[index + 1];
            }
            if (option.name == "name") {
                open(option.value);
            } else {
                add(std::move(option));
            }
        }
        if (file_.jobs.size() > earlier) {
            file_.jobs[earlier].options.push_back({"stonewall", ""});
        }
    }

    const SourceFile* source_;
    std::vector<std::string_view> lines_;
    std::size_t line_ = 0;
    FioJobFile file_;
    std::vector<FioOption> globals_;
    std::size_t globalBytes_ = 0;
    bool inSection_ = false;
    bool inGlobal_ = false;
    std::vector<std::string> passedOver_;
};

} // namespace

bool isFioJobFile(const SourceFile& source)
{
    const std::vector<std::string_view> lines = split(source.text, '\n');
    return hasSections(lines) ||
           (source.text.find("-name") != std::string::npos &&
            std::ranges::any_of(lines, [](std::string_view line) { return argumentsIn(line) < line.size(); }));
}

FioJobFile readFioJobFile(const SourceFile& source)
{
    return JobFileReader(source).read();
}

} // namespace fg
