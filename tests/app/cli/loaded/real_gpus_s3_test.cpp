#include "tests/lab/require.h"
#include "tests/lab/s3_server.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <sstream>

using namespace fg;
using namespace fg::lab;

class RealGpusS3Test : public QObject {
    Q_OBJECT

private slots:
    void whatIsReadFromABucketReachesTheGpu()
    {
        REQUIRE_LAB(S3Server::obstacle());
        const S3Server server;
        const TempDir folder;
        Workbench workbench({});
        writeFile(workbench.plan(),
                  "[[node]]\nhost = 'local'\n[run]\nrepeats = 1\nscales = ['slice']\n"
                  "[[candidate]]\nname = 'A'\npath = 's3://lab/gpus'\nendpoint = '" +
                      server.endpoint() +
                      "'\n[[workload]]\nname = 'work'\nkind = 'training'\nreal_gpus = true\ngpus = 1\nreaders = 1\n"
                      "batch_size = 1\nsample_size = '48KiB'\nread_size = '16KiB'\ndataset_size = '480KiB'\n"
                      "warmup = '0s'\nduration = '4s'\n");
        workbench.options.environment = server.environment();
        workbench.options.environment["LD_LIBRARY_PATH"] =
            binary("feedgauge").parent_path() / "../tests/stand_ins/libcuda";
        workbench.options.environment["FEEDGAUGE_STAND_IN_LOG"] = folder / "log";

        const Json run = workbench.measure();
        QCOMPARE(run["gpu"]["measured_by"], "cuda_events");
        QVERIFY(run["ops"]["step"]["count"] >= 1);
        const auto copied = [&] {
            int gpu = 0;
            double bytes = 0;
            std::istringstream(readFile(folder / "log")) >> gpu >> bytes;
            return bytes;
        };
        QVERIFY(eventually([&] { return copied() > 0; }));
        // One read can have been in flight at the end.
        const auto read = run["ops"]["read"]["bytes"].get<double>();
        VERIFY_BETWEEN(copied(), read, read + (16 * 1024));
    }
};

QTEST_APPLESS_MAIN(RealGpusS3Test)
#include "real_gpus_s3_test.moc"
