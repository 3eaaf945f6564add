#pragma once

#include <string>

// Made-up results, in the forms in which their tools print them.
namespace fg::test {

/// Two hosts of four threads write 8 GiB, and read them with a time limit.
inline const std::string elbenchoCommand =
    R"("elbencho" "--hosts" "n[1-2]" "-wrd" "-t4" "-n" "0" "-N" "2" "-s" "512m" "-b" "64k" "--iodepth=8" "--rand" )"
    R"("--direct" "--timelimit" "4" "--lat" "--livecsv" "live.csv" "/mnt/a b" )";

inline const std::string elbenchoText = "ISO DATE: 2026-03-01T23:59:58-0100\nCOMMAND LINE: " + elbenchoCommand + R"(

OPERATION   RESULT TYPE         FIRST DONE   LAST DONE
=========== ================    ==========   =========
MKDIRS      Elapsed time     :         0ms         0ms
            Dirs/s           :        9000        8000
            Dirs total       :           4           8
---
WRITE       Elapsed time     :     32.000s    1m4.000s
            IOPS             :        3200        2048
            Throughput MiB/s :         200         128
            Total MiB        :        6400        8192
---
READ        Elapsed time     :      4.000s      4.000s
            IOPS             :       16016       16000
            Throughput MiB/s :        1001        1000
            Total MiB        :        3999        4000
            IO latency       : [ min=420us avg=3.99ms max=1.20s ]
            IO lat % us      : [ 1%<=560 50%<=3900 99%<=8192 99.9%<=16384 ]
---
)";

inline const std::string elbenchoCsv =
    "ISO date,label,path type,paths,hosts,threads,dirs,files,file size,block size,direct IO,random,IO depth,operation,"
    "time ms [first],time ms [last],IOPS [first],IOPS [last],MiB/s [first],MiB/s [last],MiB [first],MiB [last],"
    "IO lat us [avg],version,command\n"
    "2026-03-02T00:01:06-0100,,dir,1,2,4,0,2,536870912,65536,1,1,8,READ,4000,4000,16016,16000,1001,1000,3999,4000,"
    "3994,3.0-1," +
    elbenchoCommand + "\n";

inline const std::string elbenchoLive =
    "Label,Phase,RuntimeMS,Rank,MixType,Done%,DoneBytes,MiB/s,IOPS,Active,Service,\n"
    ",READ,1001,Total,,0,2097152000,2000,32000,8,,\n"
    ",READ,1001,0,,0,1048576000,,,4,n1,\n"
    ",READ,2001,Total,,0,2097152000,0,0,8,,\n"
    ",READ,3002,Total,,0,3145728000,1000,16000,8,,\n";

inline const std::string elbenchoJson =
    R"({"phase_type":"RWMIX75","phase_id":"a1","label":"night","iso_start_date":"2026-03-02T01:00:00.250+0100",)"
    R"("config":{"path_type":"file","paths":"2","hosts":"1","threads":"2","file_size":"1048576","block_size":"4096",)"
    R"("direct_io":"true","random_offsets":"true","io_depth":"4","version":"3.1-1"},)"
    R"("first_done":{"elapsed_time_ms":"1990","iops":"251","bytes/s":"1028096"},)"
    R"("last_done":{"elapsed_time_ms":"2000","iops":"250","bytes/s":"1024000","bytes":"2048000",)"
    R"("rwmix_read":{"iops":"750","bytes/s":"3072000","bytes":"6144000"},)"
    R"("latency":{"IO":{"avg_us":"900","percentiles_us":{"99":"2048"},"rwmix_read":{"avg_us":"300"}}}}})"
    "\n";

/// 20 samples of 1 MiB a second.
inline const std::string dlioSummary = R"({
    "start": "2026-01-31T23:59:00.000000",
    "num_accelerators": 6,
    "num_hosts": 2,
    "metric": {
        "save_checkpoint_io_mean_GB_per_second": 0.001,
        "train_au_percentage": [80.0, 90.0],
        "train_au_mean_percentage": 85.0,
        "train_au_meet_expectation": "fail",
        "train_throughput_mean_samples_per_second": 20.0,
        "train_io_mean_MB_per_second": 20.0
    },
    "potential_caching": [0, 1],
    "end": "2026-02-01T00:01:00.500000"
})";

inline const std::string dlioEpochs = R"({
    "1": {"start": "2026-01-31T23:59:05.0", "duration": "55.50"},
    "2": {"start": "2026-02-01T00:00:00.5", "ckpt1": {"duration": "2.00"}, "duration": "60.00"}
})";

inline const std::string dlioCheckpoint = R"({"start": "2026-01-01T00:00:00", "num_accelerators": 8, "num_hosts": 1,
"metric": {"save_checkpoint_io_mean_GB_per_second": NaN, "load_checkpoint_io_mean_GB_per_second": 2.5,
"load_checkpoint_duration_mean_seconds": 4.0, "checkpoint_size_GB": 10.0}, "end": "2026-01-01T00:01:00"})";

/// The geometric means are 4 and 16, and theirs is 8.
inline const std::string io500Summary = R"(IO500 version io500-sc24_v1 (standard)
[RESULT]       ior-easy-write       16.000000 GiB/s : time 310.000 seconds
[RESULT]    mdtest-easy-write       32.000000 kIOPS : time 305.000 seconds
[      ]            timestamp        0.000000 kIOPS : time 0.001 seconds
[RESULT]       ior-hard-write        1.000000 GiB/s : time 320.000 seconds
[RESULT]    mdtest-hard-write        8.000000 kIOPS : time 301.000 seconds
[RESULT]                 find       16.000000 kIOPS : time 20.000 seconds
[RESULT]        ior-easy-read        8.000000 GiB/s : time 620.000 seconds
[RESULT]     mdtest-easy-stat       64.000000 kIOPS : time 152.000 seconds
[RESULT]        ior-hard-read        2.000000 GiB/s : time 160.000 seconds
[RESULT]     mdtest-hard-stat        4.000000 kIOPS : time 602.000 seconds
[RESULT]   mdtest-easy-delete       16.000000 kIOPS : time 610.000 seconds
[RESULT]     mdtest-hard-read       16.000000 kIOPS : time 150.000 seconds
[RESULT]   mdtest-hard-delete       16.000000 kIOPS : time 150.000 seconds
[SCORE ] Bandwidth 4.000000 GiB/s : IOPS 16.000000 kiops : TOTAL 8.000000
)";

inline const std::string io500Sections = R"([run]
procs           = 16
version         = io500-sc24_v1
config-hash     = 1234ABCD

[ior-easy-write]
exe             = ./ior -o /mnt/a/file -t 2m -b 9920000m -F -w --posix.odirect
; ERROR INVALID Runtime is smaller than expected minimum runtime
score           = 16.000000
t_delta         = 30.0000

[mdtest-easy-stat]
score           = 64.000000
t_delta         = 5.0000

[SCORE]
MD              = 64.000000
BW              = 16.000000
SCORE           = 32.000000 [INVALID]
)";

inline const std::string gdsioSession =
    "me@gpu1:~$ sudo ./gdsio -f /mnt/a/f -d 3 -w 4 \\\n  -s 1G -i 1M -x 0 -I 2 -T 10 | tee log\n"
    "IoType: RANDREAD XferType: GPUD Threads: 4 DataSetSize: 20971520/1048576(KiB) IOSize: 1024(KiB) Throughput: "
    "2.000000 GiB/sec, Avg_Latency: 1953.125000 usecs ops: 20480 total_time 10.000000 secs\n";

} // namespace fg::test
