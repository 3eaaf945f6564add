#pragma once

#include "core/exchange/importer.h"
#include "core/measure/text.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

// Output in fio's forms, made up for the tests.
namespace fg::test {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

inline ForeignResults readFio(const NamedTexts& texts)
{
    std::vector<SourceFile> files;
    for (const auto& [name, text] : texts) {
        files.push_back(sourceFrom(name, text));
        if (!fioImporter().recognises(files.back())) {
            throw BadInput("not recognised: " + name);
        }
    }
    return fioImporter().read(files);
}

inline std::vector<ForeignRun> fioRuns(const std::string& text)
{
    return readFio({{"out", text}}).runs;
}

inline std::string fioRefusal(const std::string& text, const std::string& name = "out")
{
    return errorOf<BadInput>([&] { readFio({{name, text}}); });
}

/// Its doubts and details.
inline std::string remarksOn(const ForeignRun& run)
{
    std::string text = join(run.doubts, "\n");
    for (const auto& [label, value] : run.details) {
        text += fmt::format("\n{}: {}", label, value);
    }
    return text;
}

/// A job that reads blocks of 4 KiB.
struct JsonJob {
    std::string name = "job";
    int group = 0;
    int count = 10'000;
    int seconds = 10;
    /// Members, each with a comma after it: of the job, and of its two latencies.
    std::string more;
    std::string clat = R"("percentile" : {"50.000000" : 1004, "99.000000" : 2024},)";
    std::string lat;
    /// Members, each with a comma before it.
    std::string options;

    [[nodiscard]] std::string text() const
    {
        return fmt::format(R"({{"jobname" : "{}", "groupid" : {}, {}
"job options" : {{"rw" : "randread" {}}},
"read" : {{"io_bytes" : {}, "io_kbytes" : {}, "bw_bytes" : {}, "iops" : {}, "runtime" : {}, "total_ios" : {},
"clat_ns" : {{{} "max" : 900000, "mean" : 1100.5}},
"lat_ns" : {{{} "max" : 900100, "mean" : 1200.5}}}},
"write" : {{"io_bytes" : 0, "io_kbytes" : 0, "bw_bytes" : 0, "iops" : 0.0, "runtime" : 0, "total_ios" : 0}}}})",
                           name, group, more, options, count * 4096LL, count * 4, count * 4096LL / seconds,
                           count / seconds, seconds * 1000, count, clat, lat);
    }
};

/// Printed `time` seconds after 2023-11-14T22:13:20Z.
inline std::string jsonOutput(const std::vector<JsonJob>& jobs, int time = 10, const char* list = "jobs")
{
    std::vector<std::string> entries;
    std::ranges::transform(jobs, std::back_inserter(entries), &JsonJob::text);
    return fmt::format(R"({{
"fio version" : "fio-3.33", "timestamp_ms" : {}100, "time" : "at {}",
"global options" : {{"ioengine" : "libaio", "direct" : "1", "iodepth" : "8", "size" : "1g", "norandommap" : "",
"time_based" : "", "runtime" : "10", "directory" : "/mnt/a"}},
"{}" : [{}]
}}
)",
                       1'700'000'000 + time, time, list, join(entries, ",\n"));
}

inline const std::string textHead =
    R"(mix: (g=0): rw=randrw, bs=(R) 8192B-8192B, (W) 8192B-8192B, (T) 8192B-8192B, ioengine=libaio, iodepth=4
...
fio-3.28
Starting 2 processes
)";

inline const std::string textResult = R"(mix: (groupid=0, jobs=2): err= 0: pid=77: Mon Mar  4 10:00:00 2024
  read: IOPS=12.8k, BW=100MiB/s (105MB/s)(1000MiB/10000msec)
    slat (nsec): min=900, max=50000, avg=2000.00, stdev=10.00
    clat (usec): min=50, max=1234.5k, avg=300.25, stdev=10.00
     lat (usec): min=52, max=1234.6k, avg=302.25, stdev=10.00
    clat percentiles (msec):
     |  1.00th=[    1], 50.00th=[    3],
     | 99.00th=[  250], 99.90th=[ 1100]
   bw (  KiB/s): min=100, max=200, per=100.00%, avg=150.00, stdev=1.00, samples=20
  write: IOPS=500, BW=4000KiB/s (4096kB/s)(39.1MiB/10000msec); 0 zone resets
    clat (nsec): min=500, max=9000, avg=700.00, stdev=10.00
     lat (nsec): min=510, max=9010, avg=710.00, stdev=10.00
    clat percentiles (nsec):
     | 50.00th=[  652], 99.00th=[ 8032]
  lat (usec)   : 100=1.00%, 250=9.00%
  fsync/fdatasync/sync_file_range:
    sync (usec): min=900, max=4000, avg=1500.00, stdev=10.00
    sync percentiles (usec):
     | 50.00th=[ 1401], 99.00th=[ 3916]
  cpu          : usr=1.00%, sys=2.00%, ctx=5, majf=0, minf=9
     issued rwts: total=128000,5000,0,50 short=0,0,0,0 dropped=0,0,0,0
     latency   : target=0, window=0, percentile=100.00%, depth=4

Run status group 0 (all jobs):
   READ: bw=100MiB/s (105MB/s), 100MiB/s-100MiB/s (105MB/s-105MB/s), io=1000MiB (1049MB), run=10000-10000msec
)";

inline const std::string oldText = R"(seq: (g=0): rw=write, bs=1M-1M/1M-1M/1M-1M, ioengine=libaio, iodepth=2
fio-2.1.3
Starting 1 process
seq: (groupid=0, jobs=1): err= 0: pid=5: Tue Jan  7 16:54:26 2014
  write: io=100.0MB, bw=524288 B/s, iops=0 , runt=200000msec
    clat (usec): min=4 , max=18006K, avg=400000.00, stdev=45.00
    clat percentiles (msec):
     | 50.00th=[  900], 99.00th=[ 3294], 99.90th=[16712]
     issued    : total=r=0/w=100/d=0, short=r=0/w=0/d=0

Run status group 0 (all jobs):
  WRITE: io=100.0MB, aggrb=512KB/s, minb=512KB/s, maxb=512KB/s, mint=200000msec, maxt=200000msec
)";

/// A row of a histogram log, with the counts of some of its columns.
inline std::string histogramRow(int time, std::size_t columns, const std::map<std::size_t, int>& counts)
{
    std::string row = fmt::format("{}, 0, 4096", time);
    for (std::size_t column = 0; column < columns; ++column) {
        row += fmt::format(", {}", counts.contains(column) ? counts.at(column) : 0);
    }
    return row + "\n";
}

/// Rows of a log every `step` ms, from `first` to `last`. `rest` follows the time.
inline std::string logRows(std::int64_t first, std::int64_t last, std::int64_t step, const std::string& rest)
{
    std::string rows;
    for (std::int64_t time = first; time <= last; time += step) {
        rows += fmt::format("{}, {}\n", time, rest);
    }
    return rows;
}

} // namespace fg::test
