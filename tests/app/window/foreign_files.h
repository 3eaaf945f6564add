#pragma once

#include <string_view>

// Made up. They lie apart, as moc loses its way in raw strings of several lines.
namespace fg::test {

/// 600,000 reads of 4 KiB in a minute, one at a time.
inline constexpr std::string_view fioResult = R"({"fio version": "fio-3.33", "timestamp": 1767323045, "jobs": [{
  "jobname": "vendor-reads", "groupid": 0, "error": 0,
  "job options": {"rw": "randread", "bs": "4k", "direct": "1", "size": "1g", "runtime": "60", "time_based": ""},
  "read": {"io_bytes": 2457600000, "bw_bytes": 40960000, "iops": 10000.0, "runtime": 60000, "total_ios": 600000,
           "lat_ns": {"min": 50000, "max": 900000, "mean": 99000.0, "N": 600000,
                      "percentile": {"50.000000": 90000, "99.000000": 250000}}}}]}
)";

inline constexpr std::string_view fioJob = "[global]\nioengine=libaio\ndirect=1\nsize=1g\nruntime=30\ntime_based\n"
                                           "[reads]\nrw=randread\nbs=8k\niodepth=4\nfilename=/dev/never\nthinktime=5\n";

/// A step of 1 ms, a quarter of it in the DataLoader.
inline constexpr std::string_view torchTrace = R"json({"schemaVersion": 1, "traceEvents": [
            {"ph": "X", "cat": "user_annotation", "name": "ProfilerStep#1", "pid": 1, "tid": 1, "ts": 1000, "dur": 1000},
            {"ph": "X", "cat": "user_annotation", "pid": 1, "tid": 1, "ts": 1000, "dur": 250,
             "name": "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"}]})json";

} // namespace fg::test
