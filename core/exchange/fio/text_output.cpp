#include "core/exchange/fio/text_block.h"
#include "core/exchange/fio/text_fields.h"
#include "core/exchange/fio/text_options.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <ctime>
#include <utility>

namespace fg {
namespace {

constexpr std::string_view announcement = ": (g=";
constexpr std::string_view jobStart = ": (groupid=";
constexpr std::size_t longestCommand = 16'384;

/// Only for differences, as the zone is not known.
std::optional<std::time_t> secondsOf(const std::string& localTime)
{
    std::tm parts{};
    return strptime(localTime.c_str(), "%a %b %d %T %Y", &parts) != nullptr ? std::optional(timegm(&parts))
                                                                            : std::nullopt;
}

/// Without the progress line or the server's name that fio may have printed before it.
std::string jobNameIn(std::string_view text)
{
    if (const std::size_t progress = text.rfind("[eta "); progress != std::string_view::npos) {
        text = textAfter(text.substr(progress), "]").value_or("");
    }
    text = trim(text);
    return plainName(text.starts_with('<') ? textAfter(text, "> ").value_or(text) : text);
}

std::string errorIn(std::string_view line)
{
    const std::string_view rest = trim(textAfter(line, "err=").value_or("0"));
    const std::uint64_t code = wholeNumberAt(rest.substr(rest.starts_with('-') ? 1 : 0)).value_or(0);
    const std::string words = plainName(textBefore(textAfter(rest, ", error=").value_or(""), "): pid="));
    return code == 0 ? "" : fmt::format("error {}{}", code, words.empty() ? "" : " (" + words + ")");
}

/// What has been read of one call of fio.
struct TextCall {
    FioOutput output;
    FioTextOptions options;
    std::optional<FioTextBlock> block;
    /// The name and the process of the first job, by which a later snapshot is known.
    std::string firstJob;
    /// A client's jobs by host, name and process.
    std::map<std::string, std::size_t> placeOf;
    std::string blockKey;
    std::string host;
    std::size_t servers = 0;
    std::uint64_t started = 0;
    bool isSummedUp = false;

    [[nodiscard]] bool hasResults() const { return block || !output.jobs.empty() || output.allClients; }
    [[nodiscard]] bool isOfClient() const { return servers > 0 || !host.empty(); }
    [[nodiscard]] std::uint64_t reported() const
    {
        std::uint64_t threads = 0;
        for (const FioJob& job : output.jobs) {
            threads += job.threads.value_or(1);
        }
        return threads;
    }
};

class TextReader {
public:
    TextReader(const SourceFile& file, std::vector<std::string>& notes)
        : file_(file), notes_(notes), hasClients_(has(file.text, "All clients: (groupid="))
    {
    }

    std::vector<FioOutput> read()
    {
        std::string_view last;
        for (const std::string_view line : split(file_.text, '\n')) {
            ++line_;
            if (!trim(line).empty()) {
                last = line;
                take(line);
            }
        }
        refuseIfCutOff(last);
        endCall();
        return std::move(outputs_);
    }

private:
    void take(std::string_view line)
    {
        const std::string_view text = trim(line);
        endsInBlock_ = true;
        if (has(line, jobStart)) {
            startJob(line);
        } else if (has(line, announcement) && has(line, "): rw=")) {
            beginCall();
            call_.options.announce(jobNameIn(textBefore(line, announcement)), *textAfter(line, announcement));
        } else if (has(line, "Run status group")) {
            endBlock();
            call_.isSummedUp = true;
        } else if (text.starts_with("hostname=") && has(text, "fio=fio-")) {
            beginCall();
            ++call_.servers;
            call_.output.version = plainName(textBefore(*textAfter(text, "fio=fio-"), ","));
        } else if (!call_.block && FioTextBlock::startsDirection(line)) {
            startJob("");
            call_.block->take(file_, line);
        } else if (!call_.block || !call_.block->take(file_, line)) {
            endsInBlock_ = text.data() != line.data();
            takeOther(text);
        }
    }

    void takeOther(std::string_view text)
    {
        const std::string_view word = lastWord(text);
        if (word.starts_with("fio-") && wholeNumberAt(word.substr(4)) && !has(text, "fio ") && !call_.hasResults()) {
            call_.output.version = plainName(word.substr(4));
        } else if (has(text, "Starting ") && (word.starts_with("process") || word.starts_with("thread")) &&
                   !call_.hasResults()) {
            call_.started += wholeNumberAt(*textAfter(text, "Starting ")).value_or(0) +
                             wholeNumberAt(textAfter(text, " and ").value_or("")).value_or(0);
        } else if (text.ends_with('>') && has(text, "<") && call_.servers > 0) {
            call_.host = plainName(textBefore(text.substr(text.rfind('<') + 1), ">"));
        }
        call_.output.hear(text);

        typed_.append(text.substr(0, longestCommand));
        if (typed_.ends_with('\\') && typed_.size() < longestCommand) {
            typed_.back() = ' ';
        } else if (auto options = FioTextOptions::ofCommand(replaceAll(std::exchange(typed_, {}), " > -", " -"))) {
            command_ = std::move(*options);
        }
    }

    /// At a line that fio prints before it runs.
    void beginCall()
    {
        if (call_.hasResults() || (call_.started > 0 && !call_.isOfClient())) {
            endCall();
        }
        if (call_.output.line == 0) {
            call_.output.line = line_;
            call_.options.command = std::exchange(command_, {});
        }
    }

    void startJob(std::string_view line)
    {
        endBlock();
        const std::string name =
            line.empty() ? plainName(file_.path.stem().string()) : jobNameIn(textBefore(line, jobStart));
        const std::string_view process = textAfter(line, ": pid=").value_or("");
        const std::string key = fmt::format("{} {}", name, textBefore(process, ":"));
        const std::string time = plainName(textAfter(process, ": ").value_or(""));
        const auto now = secondsOf(time);
        const auto before = secondsOf(call_.output.localTime);
        // Each server sums up its own jobs, so that ends no call.
        const bool isLater = (call_.isSummedUp && !hasClients_) || (now && before && std::abs(*now - *before) > 2);
        if (call_.output.allClients && (!call_.isOfClient() || name == allClientsName)) {
            endCall();
        } else if (call_.hasResults() && isLater && !call_.isOfClient() && name != allClientsName) {
            if (key == call_.firstJob && !process.empty() && now >= before) {
                call_.output.jobs.clear();
                call_.output.snapshots += time == call_.output.localTime && call_.output.snapshots == 1 ? 0 : 1;
            } else {
                endCall();
            }
        }
        if (!call_.hasResults()) {
            call_.firstJob = key;
            call_.output.line = call_.output.line == 0 ? line_ : call_.output.line;
        }
        call_.output.localTime = time;
        call_.isSummedUp = name == allClientsName;
        call_.blockKey = fmt::format("{} {}", call_.host, key);
        FioJob& job = call_.block.emplace().job;
        job.name = name;
        job.host = call_.host;
        job.group = wholeNumberAt(textAfter(line, jobStart).value_or("")).value_or(0);
        if (const auto threads = wholeNumberAt(textAfter(line, ", jobs=").value_or("")); threads < 1'000'000U) {
            job.threads = threads;
        }
        job.error = errorIn(line);
    }

    void endBlock()
    {
        if (!call_.block) {
            return;
        }
        FioJob job = std::exchange(call_.block, std::nullopt)->job;
        std::vector<FioJob>& jobs = call_.output.jobs;
        if (call_.isOfClient() && job.name != allClientsName) {
            std::size_t& place = call_.placeOf.try_emplace(call_.blockKey, jobs.size()).first->second;
            // A server's later snapshot. The jobs of two servers that are alike in all else ran about equally long.
            if (place < jobs.size() && (call_.servers == 1 || job.seconds() > jobs[place].seconds() + 0.1)) {
                jobs[place] = std::move(job);
                return;
            }
            place = jobs.size();
        }
        call_.output.add(std::move(job));
    }

    void endCall()
    {
        endBlock();
        TextCall call = std::exchange(call_, {});
        FioOutput& output = call.output;
        if (!call.hasResults()) {
            if (!call.options.empty()) {
                notes_.push_back(fmt::format("{}:{}: this call of fio printed no results. {}",
                                             printable(file_.path.string()), output.line, output.failure));
                notes_.back() = std::string(trim(notes_.back()));
            }
            return;
        }
        if (call.reported() < call.started) {
            output.doubts.push_back(fmt::format("fio started {}, and the text has the results of {}.",
                                                plural(call.started, "job"), call.reported()));
        } else if (output.allClients && !output.jobs.empty() && output.allClients->threads > output.jobs.size()) {
            output.doubts.push_back(fmt::format("fio's clients gave {} results, and the text has {} of them.",
                                                *output.allClients->threads, output.jobs.size()));
        } else if (call.started == 0 && !call.isSummedUp) {
            output.doubts.emplace_back("The text is an excerpt, so other jobs may have run at the same time.");
        }
        std::map<std::uint64_t, std::size_t> sizeOfGroup;
        for (const FioJob& job : output.jobs) {
            ++sizeOfGroup[job.group];
        }
        for (FioJob& job : output.jobs) {
            call.options.describe(job, sizeOfGroup[job.group] == 1);
        }
        output.form = "text";
        output.hosts = call.servers > 0 ? call.servers : (output.allClients ? 0 : 1);
        output.settle();
        outputs_.push_back(std::move(output));
    }

    void refuseIfCutOff(std::string_view last)
    {
        if (!call_.hasResults() && !call_.output.failure.empty() && outputs_.empty()) {
            file_.refuse(file_.lineOf(last),
                         fmt::format("there are no results. {} Mend that, and run fio again.", call_.output.failure));
        }
        const std::string_view text = trim(last);
        const bool endsMidLine = last.end() == std::string_view(file_.text).end() && !text.ends_with(']') &&
                                 !text.ends_with(')') && !has(text, "stdev=");
        const bool isBlockCut =
            call_.block && !call_.block->isWhole() && endsInBlock_ && (!call_.options.empty() || endsMidLine);
        const bool lacksResults =
            !call_.hasResults() && (outputs_.empty() || !call_.options.empty()) && call_.output.failure.empty();
        endBlock();
        const bool lacksJobs =
            call_.hasResults() && (!call_.isSummedUp || call_.isOfClient()) && call_.reported() < call_.started;
        if (isBlockCut || lacksResults || lacksJobs) {
            file_.refuse(
                file_.lineOf(last),
                "fio's output is cut off here, before all its results. Give all of it, down to \"Run status\".");
        }
    }

    const SourceFile& file_;
    std::vector<std::string>& notes_;
    bool hasClients_;
    std::vector<FioOutput> outputs_;
    TextCall call_;
    std::size_t line_ = 0;
    bool endsInBlock_ = false;
    /// A command so far, if its lines end in a backslash; and the options of the last whole one.
    std::string typed_;
    std::vector<FioOption> command_;
};

} // namespace

bool looksLikeFioText(std::string_view text)
{
    return has(text, jobStart) || has(text, ": (g=0): rw=") ||
           ((has(text, "read: IOPS=") || has(text, "write: IOPS=")) && has(text, ", BW="));
}

std::vector<FioOutput> readFioText(const SourceFile& file, std::vector<std::string>& notes)
{
    return TextReader(file, notes).read();
}

} // namespace fg
