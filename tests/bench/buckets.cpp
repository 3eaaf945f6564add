#include "tests/bench/buckets.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/bench/tools.h"
#include "tests/lab/fio.h"
#include "tests/lab/s3_server.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

namespace fg::bench {
namespace {

using lab::S3Server;

/// Of the children that have ended, in nanoseconds.
double cpuOfChildren()
{
    rusage used{};
    getrusage(RUSAGE_CHILDREN, &used);
    return (static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e9) +
           (static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e3);
}

/// Each tool reads the objects that feedgauge wrote, from one server, with as many requests at once.
class BucketRace {
public:
    explicit BucketRace(Job job) : job_(std::move(job)), workbench_({})
    {
        workbench_.options.environment = server_.environment();
        lab::writeFile(
            workbench_.plan(),
            fmt::format("[[node]]\nhost = 'local'\n[run]\nrepeats = 1\nscales = ['slice']\n[[candidate]]\n"
                        "name = 'A'\npath = 's3://{}/bench'\nendpoint = '{}'\n[[workload]]\nname = 'get'\n{}\n",
                        S3Server::bucket, server_.endpoint(), planFor(job_, {}).workload));
        std::ignore = ours();
        std::ranges::copy_if(server_.keys(), std::back_inserter(keys_), [&](const std::string& key) {
            return std::ssize(server_.get(key)) == job_.datasetSize / job_.files;
        });
        if (std::ssize(keys_) != job_.files) {
            throw Error("cannot find the dataset's objects in the bucket.");
        }
    }

    [[nodiscard]] Reading ours() const
    {
        std::filesystem::remove(workbench_.evaluation());
        const lab::Json run = workbench_.measure();
        Reading reading = readingOf(job_, run);
        reading.ownCpu = run.at("client").at("cpu_ns_per_op").get<double>();
        return reading;
    }

    /// Its engine has one request in flight for each thread.
    [[nodiscard]] std::vector<std::string> fioCommand() const
    {
        std::vector<std::string> files(keys_.size());
        std::ranges::transform(keys_, files.begin(),
                               [](const std::string& key) { return fmt::format("/{}/{}", S3Server::bucket, key); });
        const std::string line = fmt::format(
            "--name=peer --ioengine=http --http_mode=s3 --http_object_mode=range --https=off --http_host=127.0.0.1:{} "
            "--http_s3_region=us-east-1 --http_s3_keyid={} --http_s3_key={} --direct=1 --rw=randread --norandommap "
            "--bs={} --filesize={} --numjobs={} --thread --group_reporting --time_based --ramp_time={}ms "
            "--runtime={}ms --lat_percentiles=1 --clat_percentiles=0 --output-format=json --filename={}",
            server_.port(), S3Server::accessKey, S3Server::secretKey, job_.blockSize, job_.datasetSize / job_.files,
            job_.depth, job_.warmup / 1ms, job_.duration / 1ms, join(files, ":"));
        std::vector<std::string> command{lab::fioProgram()};
        for (const std::string_view word : split(line, ' ')) {
            command.emplace_back(word);
        }
        return command;
    }

    [[nodiscard]] Reading fio() const
    {
        const double before = cpuOfChildren();
        Reading reading = readingOfFio(job_, lab::run(fioCommand(), {.environment = {{"no_proxy", "*"}}}));
        reading.ownCpu = (cpuOfChildren() - before) / (reading.iops * toSeconds(job_.warmup + job_.duration));
        return reading;
    }

    /// curl cannot stop at a time, so it fetches `count` objects. What it takes to start is measured, and left out.
    [[nodiscard]] Reading curl(std::size_t count) const
    {
        std::vector<std::string> command{"curl",      "-q", "--fail", "--fail-early", "--no-progress-meter",
                                         "--noproxy", "*"};
        command.insert(command.end(), {"--parallel", "--parallel-immediate", "--parallel-max",
                                       std::to_string(job_.depth), "--aws-sigv4", "aws:amz:us-east-1:s3", "-u",
                                       fmt::format("{}:{}", S3Server::accessKey, S3Server::secretKey), "-H",
                                       "x-amz-content-sha256: UNSIGNED-PAYLOAD"});
        for (std::size_t i = 0; i < count; ++i) {
            command.insert(command.end(),
                           {"-o", "/dev/null",
                            fmt::format("{}/{}/{}", server_.endpoint(), S3Server::bucket, keys_[i % keys_.size()])});
        }
        const auto timeOf = [](const std::vector<std::string>& arguments) {
            const Duration start = monotonicNow();
            if (const lab::Outcome outcome = lab::run(arguments); outcome.status != 0) {
                throw Error("curl failed: " + outcome.errors);
            }
            return toSeconds(monotonicNow() - start);
        };
        const double idle = timeOf({"curl", "--version"});
        const double before = cpuOfChildren();
        const auto objects = static_cast<double>(count);
        return {.iops = objects / (timeOf(command) - idle), .ownCpu = (cpuOfChildren() - before) / objects};
    }

private:
    Job job_;
    S3Server server_;
    lab::Workbench workbench_;
    std::vector<std::string> keys_;
};

void race(Scorecard& scorecard, Job job)
{
    for (const std::string& obstacle : {S3Server::obstacle(), lab::fioObstacle()}) {
        if (!obstacle.empty()) {
            throw Error("cannot compare GETs: " + obstacle + ".");
        }
    }
    job.engine = "auto";
    job.warmup = 300ms;
    job.duration = 1500ms;
    const BucketRace race(job);
    std::vector<Contender> field{[&] { return race.fio(); }, [&] { return race.ours(); }};
    if (job.blockSize * job.files == job.datasetSize) {
        const auto count = static_cast<std::size_t>(race.ours().iops * toSeconds(job.duration)) + job.depth;
        field.emplace_back([&race, count] { return race.curl(count); });
    }
    const std::vector<Readings> readings = takeTurns(field, scorecard.rounds);

    const std::array<std::string, 3> names{"fio's http engine", "feedgauge", "curl --parallel"};
    const auto size = static_cast<double>(job.blockSize);
    for (std::size_t i = 0; i < readings.size(); ++i) {
        Scorecard::note(names.at(i),
                        fmt::format("{}, {:.2f} s of CPU per GB",
                                    format(median(readings[i], &Reading::iops) * size, Unit::BytesPerSecond),
                                    median(readings[i], &Reading::ownCpu) / size));
    }
    std::vector<std::string> shown = race.fioCommand();
    shown.back() = "--filename=/BUCKET/KEY:...";
    showFio("fio", shown);
    for (std::size_t i = 0; i < readings.size(); i += 2) {
        const Estimate estimate = ratio(readings[1], readings[i], &Reading::iops);
        scorecard.add("Throughput, against " + names.at(i), estimate.asRatio(), "at least 1", estimate.median >= 1);
    }
}

} // namespace

void wholeObjects(Scorecard& scorecard)
{
    race(scorecard, {.blockSize = 4 * mib, .depth = 8, .files = 32, .datasetSize = 128 * mib});
}

void rangesOfObjects(Scorecard& scorecard)
{
    race(scorecard, {.blockSize = 64 * kib, .depth = 16, .files = 32, .datasetSize = 128 * mib});
}

} // namespace fg::bench
