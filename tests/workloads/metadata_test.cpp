#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/workloads/driving.h"

#include <set>

using namespace fg;

namespace {

/// A file system that takes only what a real one would, and no name twice.
class Names {
public:
    void apply(std::uint64_t node, const Operation& operation)
    {
        const auto nameOf = [&](std::uint64_t file) {
            return Name{operation.area == Area::Shared ? -1 : static_cast<int>(node), operation.folder, file};
        };
        const OpKind kind = operation.kind;
        if (kind == OpKind::Stat || kind == OpKind::Open) {
            RC_ASSERT(present_.contains(nameOf(operation.file)));
        }
        if (kind == OpKind::Delete || kind == OpKind::Rename) {
            RC_ASSERT(present_.erase(nameOf(operation.file)) == 1U);
        }
        if (kind == OpKind::Create || kind == OpKind::Rename) {
            const Name name = nameOf(kind == OpKind::Create ? operation.file : operation.offset);
            RC_ASSERT(used_.insert(name).second);
            present_.insert(name);
        }
    }
    [[nodiscard]] std::size_t count() const { return present_.size(); }

private:
    using Name = std::tuple<int, std::uint16_t, std::uint64_t>;
    std::set<Name> present_;
    std::set<Name> used_;
};

std::uint64_t upTo(std::uint64_t most)
{
    return *rc::gen::inRange<std::uint64_t>(1, most + 1);
}

std::string refusalOf(const SettingTexts& texts)
{
    return test::errorOf([&] { std::ignore = WorkloadSettings("metadata", texts); });
}

} // namespace

class MetadataTest : public QObject {
    Q_OBJECT

private slots:
    void everyOperationFindsItsFileAndThePopulationIsBounded()
    {
        QVERIFY(test::holds([] {
            const WorkloadSettings settings(
                "metadata", {{"operations", *rc::gen::element("usual", "create, delete", "rename, stat", "open",
                                                              "create, delete, open, stat", "list")},
                             {"workers", std::to_string(upTo(3))},
                             {"files", std::to_string(upTo(7))},
                             {"folders", *rc::gen::element("private", "shared")}});
            const std::uint64_t nodes = upTo(3);
            const Footprint footprint = settings.footprint(nodes);
            Names names;
            for (std::uint64_t node = 0; node < nodes; ++node) {
                for (const auto& worker : makeWorkloads(settings, 1, {node, nodes})) {
                    for (const Operation& operation : test::firstOperations(*worker, 120)) {
                        names.apply(node, operation);
                        RC_ASSERT(names.count() <= nodes * footprint.files);
                        RC_ASSERT(operation.folder <
                                  (operation.area == Area::Shared ? footprint.sharedFolders : footprint.ownFolders));
                    }
                }
            }
            RC_ASSERT(names.count() >= nodes * settings.count("workers") * (settings.count("files") - 1));
        }));
    }

    void lookUpsMeetEachOfTheNextNodesFilesOnceBeforeAnyAgain()
    {
        const WorkloadSettings settings("metadata",
                                        {{"operations", "stat, open"}, {"dataset_files", "60"}, {"workers", "3"}});
        std::multiset<std::uint64_t> files;
        for (const auto& worker : makeWorkloads(settings, 5, {.node = 1, .nodes = 3, .sharesDataset = true})) {
            for (const Operation& operation : test::firstOperations(*worker, 30)) {
                QCOMPARE(operation.area, Area::Dataset);
                if (operation.kind != OpKind::Close) {
                    files.insert(operation.file);
                }
            }
        }
        QCOMPARE(files.size(), 60U);
        QCOMPARE(std::set(files.begin(), files.end()).size(), 60U);
        QVERIFY(*files.begin() == 120 && *files.rbegin() == 179);
        QCOMPARE(settings.footprint(3).files, 0U);
    }

    void locksAreDealtOutAndLieApartFromTheListedFiles()
    {
        const WorkloadSettings settings(
            "metadata", {{"operations", "lock, list"}, {"folders", "shared"}, {"lock_files", "3"}, {"workers", "2"}});
        std::vector<std::uint64_t> locked;
        for (std::uint64_t node = 0; node < 2; ++node) {
            for (const auto& worker : makeWorkloads(settings, 1, {node, 2})) {
                const std::vector<Operation> first = test::firstOperations(*worker, 2);
                QVERIFY(first[0].slot != first[1].slot && first[0].folder == 0 && first[1].folder == 1);
                locked.push_back(first[0].file);
            }
        }
        QCOMPARE(locked, (std::vector<std::uint64_t>{0, 1, 2, 0}));
        QCOMPARE(settings.footprint(2).sharedFolders, 2U);
    }

    void theOrderOfTheOperationsNamesDoesNotMatter()
    {
        const auto fingerprint = [](const char* operations) {
            return WorkloadSettings("metadata", {{"operations", operations}}).fingerprint();
        };
        QCOMPARE(fingerprint("Open ,stat"), fingerprint("stat, open"));
        QVERIFY(fingerprint("stat") != fingerprint("open"));
    }

    void whatMakesNoSenseIsRefused()
    {
        VERIFY_CONTAINS(refusalOf({{"engine", "io_uring"}}), "Leave engine out");
        VERIFY_CONTAINS(refusalOf({{"engine", "aio"}}), "Leave engine out");
        VERIFY_CONTAINS(refusalOf({{"operations", "stat, chmod"}}), "\"chmod\" is not an operation");
        VERIFY_CONTAINS(refusalOf({{"operations", ""}}), "is not an operation");
        VERIFY_CONTAINS(refusalOf({{"operations", "create"}}), "go together");
        VERIFY_CONTAINS(refusalOf({{"lock_hold", "1ms"}}), "no effect without lock");
        VERIFY_CONTAINS(refusalOf({{"operations", "lock"}, {"files", "5"}}), "files: it has no effect");
        VERIFY_CONTAINS(refusalOf({{"operations", "list"}, {"list_every", "5"}}), "list_every: it has no effect");
        VERIFY_CONTAINS(refusalOf({{"operations", "rename"}, {"dataset_files", "5"}}),
                        "no effect without stat or open");
    }
};

QTEST_APPLESS_MAIN(MetadataTest)
#include "metadata_test.moc"
