#include "core/settings/serving.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/workloads/driving.h"

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

using Extent = std::tuple<OpKind, std::uint64_t, std::uint64_t, std::uint32_t>;

std::multiset<Extent> extentsOf(const std::vector<Operation>& operations)
{
    std::multiset<Extent> extents;
    for (const Operation& operation : operations) {
        extents.emplace(operation.kind, operation.file, operation.offset, operation.length);
    }
    return extents;
}

std::string refusal(const char* kind, const SettingTexts& texts)
{
    return errorOf<SettingError>([&] { return WorkloadSettings(kind, texts); });
}

std::string between(int least, int most)
{
    return std::to_string(*rc::gen::inRange(least, most + 1));
}

void requireAllInside(const char* kind, const SettingTexts& texts)
{
    const WorkloadSettings settings(kind, texts);
    const DatasetShape shape = settings.dataset();
    RC_ASSERT(shape.files <= 64U);
    RC_ASSERT(WorkloadSettings("block", settings.kind().flatOut(settings)).count("queue_depth") > 0U);
    for (const auto& worker : make(kind, texts)) {
        const Needs needs = worker->needs();
        for (const Operation& operation : firstOperations(*worker, 200)) {
            RC_ASSERT(operation.file < shape.files && operation.offset + operation.length <= shape.fileSize.count);
            RC_ASSERT(operation.length > 0U && operation.length <= needs.bufferSize.count);
            RC_ASSERT((operation.offset | operation.length) % 4096 == 0U);
        }
    }
}

} // namespace

class ServingTest : public QObject {
    Q_OBJECT

private slots:
    void aNodeOf6404BytesIsReadAs8KiB()
    {
        const WorkloadSettings settings("vector", {});
        QCOMPARE(graphNodeSize(settings).count, 8192U);
        VERIFY_BETWEEN(settings.dataset().size().count, 8.192e9, 8.192e9 + (64 * mib));
        QCOMPARE(graphNodeSize(WorkloadSettings("vector", {{"dimensions", "959"}})).count, 4096U);
        QCOMPARE(graphNodeSize(WorkloadSettings("vector", {{"dimensions", "960"}})).count, 8192U);
    }

    void queriesReachEveryVectorAndNoOther()
    {
        // Nodes of 12 KiB, 256 to a file.
        const auto workers = make("vector", {{"vectors", "600"}, {"dimensions", "3000"}});
        std::set<std::uint64_t> nodes;
        for (const Operation& read : firstOperations(*workers[0], 10'000)) {
            QCOMPARE(read.offset % (12 * kib), 0U);
            nodes.insert((read.file * 256) + (read.offset / (12 * kib)));
        }
        QCOMPARE(nodes.size(), 600U);
        QCOMPARE(*nodes.rbegin(), 599U);
    }

    void fastAndSlowStorageGetTheSameRequests()
    {
        for (const auto& [kind, texts] :
             {std::pair{"vector", SettingTexts{{"rounds", "3"}}},
              {"kvcache", SettingTexts{{"max_tokens", "1024"}, {"compute_time", "3ms"}, {"concurrency", "4"}}}}) {
            const auto fast = extentsOf(firstOperations(*make(kind, texts)[0], 4000));
            QVERIFY(std::ranges::includes(fast, extentsOf(firstOperations(*make(kind, texts)[0], 2000, 3))));
            QVERIFY(!std::ranges::includes(fast, extentsOf(firstOperations(*make(kind, texts, 2)[0], 2000, 3))));
        }
    }

    void aContextGrowsByWhatWasAppendedAndThenStartsAnew()
    {
        const auto workers = make("kvcache", {{"bytes_per_token", "1KiB"},
                                              {"min_tokens", "8"},
                                              {"max_tokens", "24"},
                                              {"new_tokens", "8"},
                                              {"users", "1"},
                                              {"concurrency", "1"},
                                              {"compute_time", "0s"}});
        QStringList seen;
        for (const Operation& each : firstOperations(*workers[0], 8)) {
            seen << QString("%1 %2+%3")
                        .arg(qs(std::string(nameOf(each.kind))))
                        .arg(each.offset / kib)
                        .arg(each.length / kib);
        }
        QCOMPARE(seen.join(", "),
                 "read 0+16, write 16+8, read 0+24, write 24+8, read 0+8, write 8+8, read 0+16, write 16+8");
    }

    void eachUserHasOneWorkerAndContextsCoverTheRange()
    {
        // Each user has one file of 1 MiB, and contexts of 4 to 40 KiB.
        const auto workers = make("kvcache", {{"bytes_per_token", "4KiB"},
                                              {"min_tokens", "1"},
                                              {"max_tokens", "10"},
                                              {"new_tokens", "1"},
                                              {"users", "10"},
                                              {"workers", "2"},
                                              {"concurrency", "5"}});
        std::map<std::uint64_t, std::uint32_t> lengthOfUser;
        for (const auto& worker : workers) {
            for (const Operation& read : firstOperations(*worker, 5)) {
                QVERIFY(lengthOfUser.emplace(read.file, read.length).second);
            }
        }
        for (const auto& [user, length] : lengthOfUser) {
            QCOMPARE(length, (user + 1) * 4096);
        }
    }

    void memoryDoesNotGrowWithTheContext()
    {
        for (const char* tokens : {"512", "1000000"}) {
            const Needs needs = make("kvcache", {{"max_tokens", tokens}})[0]->needs();
            QCOMPARE(needs.slotCount * needs.bufferSize.count, 128U * mib);
        }
    }

    void allRequestsAreWholePagesInsideTheDataset()
    {
        QVERIFY(holds([] {
            requireAllInside(
                "vector",
                {{"vectors", between(100, 100'000)}, {"dimensions", between(1, 16384)}, {"workers", between(1, 2)}});
            requireAllInside("kvcache", {{"bytes_per_token", between(1, 400'000)},
                                         {"min_tokens", between(1, 20)},
                                         {"max_tokens", between(20, 60)},
                                         {"new_tokens", between(1, 30)},
                                         {"users", between(6, 200)},
                                         {"request_size", std::to_string(4096 * *rc::gen::inRange(1, 900))},
                                         {"compute_time", "0s"},
                                         {"concurrency", "2"},
                                         {"workers", between(1, 3)}});
        }));
    }

    void whatCannotFitIsRefused()
    {
        VERIFY_CONTAINS(refusal("vector", {{"vectors", "99"}}), "fewer than the 100 that one query visits");
        VERIFY_CONTAINS(refusal("vector", {{"concurrency", "1025"}}), "concurrency times beam is 4100");
        VERIFY_CONTAINS(refusal("vector", {{"concurrency", "1024"}, {"workers", "5"}}), "times workers is 20480");
        VERIFY_CONTAINS(refusal("vector", {{"arrivals", "even"}}), "no effect without a rate");
        VERIFY_CONTAINS(refusal("kvcache", {{"min_tokens", "25001"}}), "more than max_tokens");
        VERIFY_CONTAINS(refusal("kvcache", {{"users", "15"}}), "only 15 users");
        VERIFY_CONTAINS(refusal("kvcache", {{"request_size", "1MB"}}), "multiple of 4KiB");
        VERIFY_CONTAINS(refusal("kvcache", {{"rate", "160"}}), "computing alone would take 16.0 places");
        QCOMPARE(refusal("kvcache", {{"rate", "159"}}), "no error");
        VERIFY_CONTAINS(
            refusal("kvcache", {{"users", "1000000"}, {"max_tokens", "10000000"}, {"bytes_per_token", "64MiB"}}),
            "take over 1PiB");
    }
};

QTEST_APPLESS_MAIN(ServingTest)
#include "serving_test.moc"
