#include "core/measure/text.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

/// A shell that took it for a command would make the file "ran". The rest means something to options, globs, URIs,
/// formats, TOML, HTML or CSV.
const std::string odd = R"(-x it's "é" $(touch ran) `touch ran`; *?#%41 {} <b>&,\ 存储 مخزن)";

std::string toml(const std::string& text)
{
    return Json(text).dump();
}

/// Every kind of file that a run makes on the candidate and in scratch.
std::string planText(const std::string& nodes, const fs::path& root)
{
    const std::string brief = "warmup = '0s'\ncache = 'cold'\n";
    return fmt::format("title = {0}\n{1}\nrack = {0}\nscratch = {2}\n[run]\nrepeats = 1\nscales = ['rack']\n"
                       "interval = '100ms'\n[[candidate]]\nname = {0}\npath = {3}\n"
                       "[[workload]]\nname = {0}\nkind = 'block'\nrate = 200\nread_percent = 50\n"
                       "dataset_size = '1MiB'\nduration = '200ms'\n{4}"
                       "[[workload]]\nkind = 'training'\ngpus = 1\nbatch_size = 1\nsample_size = '64KiB'\n"
                       "step_time = '20ms'\ndataset_size = '1MiB'\nstaging = true\nduration = '300ms'\n{4}"
                       "[[workload]]\nkind = 'checkpoint'\nsize = '1MiB'\nranks = 1\nlocal_first = true\n",
                       toml(odd), nodes, toml(root / "scratch" / odd), toml(root / "candidate" / odd), brief);
}

std::vector<fs::path> allUnder(const fs::path& folder)
{
    return {fs::recursive_directory_iterator(folder), fs::recursive_directory_iterator()};
}

int statusAsNobody(const std::vector<std::string>& command)
{
    std::vector<std::string> words{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
    words.insert(words.end(), command.begin(), command.end());
    return run(words).status;
}

const std::string writes = "kind = 'block'\nrate = 200\nread_percent = 0\ncache = 'cold'\ndataset_size = '2MiB'\n"
                           "warmup = '0s'\nduration = ";

} // namespace

class OddPlacesTest : public QObject {
    Q_OBJECT

private slots:
    void namesStayNames_data()
    {
        QTest::addColumn<QString>("by");
        for (const char* by : {"", "ssh", "system-ssh"}) {
            QTest::newRow(*by == 0 ? "local" : by) << by;
        }
    }
    void namesStayNames()
    {
        QFETCH(const QString, by);
        REQUIRE_SSHD();
        const TempDir root;
        for (const char* folder : {"candidate", "scratch", "home", "desk"}) {
            fs::create_directories(root / folder / odd);
        }
        const fs::path desk = root / "desk" / odd;
        const Sshd sshd(
            {.loginScript = fmt::format("HOME='{}'; cd", replaceAll((root / "home" / odd).string(), "'", "'\\''"))});
        fs::copy_file(sshd.config(), desk / odd);
        const std::string plan = odd + ".toml";
        const std::string file = odd + ".feedgauge";
        writeFile(desk / plan, planText(by.isEmpty() ? "[[node]]\nhost = 'local'"
                                                     : fmt::format("[ssh]\nconfig = {}\n[reach]\nby = '{}'\n[[node]]\n"
                                                                   "host = 'node[1-2]'",
                                                                   toml(odd), by.toStdString()),
                                        root.path()));
        const auto feedgauge = [&](std::vector<std::string> words) {
            words.insert(words.begin(), binary("feedgauge"));
            const Outcome outcome = run(words, {.directory = desk});
            if (outcome.status != 0) {
                throw Error(join(words, " ") + ": " + outcome.output + outcome.errors);
            }
            return outcome.output;
        };
        feedgauge({"check", "--", plan});
        VERIFY_CONTAINS(feedgauge({"run", "--", plan}), odd);
        QCOMPARE(allUnder(root / "home").size(), by.isEmpty() ? 1U : 4U);
        const Json runs = Json::parse(feedgauge({"results", "--json", "--", file}))["runs"];
        QCOMPARE(runs.size(), 3U);
        QVERIFY(runs[0]["candidate"] == odd && runs[0]["workload"] == odd && runs[0]["nodes"][0]["rack"] == odd);
        QCOMPARE(runs[1]["nodes"][0]["facts"]["path"], (root / "candidate" / odd).string());
        QCOMPARE(runs[2]["nodes"][0]["facts"]["scratch.path"], (root / "scratch" / odd).string());
        feedgauge({"clean", "--", plan});
        QCOMPARE(allUnder(root / "candidate").size() + allUnder(root / "scratch").size(), 2U);
        QVERIFY(!fs::exists(root / "home" / odd / ".cache/feedgauge"));

        if (by.isEmpty()) {
            feedgauge(
                {"report", "-o", odd + ".html", "-o", odd + ".pdf", "-o", odd + ".xlsx", "--vendor", odd, "--", file});
            VERIFY_CONTAINS(readFile(desk / (odd + ".html")), "&lt;b&gt;&amp;,\\ 存储");
            feedgauge({"verify", "--", file, odd + ".html", odd + ".pdf"});
            for (const std::string format : {"csv", "hlog", "kit"}) {
                feedgauge(
                    {"export", "--format", format, "--candidate", odd, "--run", "1", "-o", odd + format, "--", file});
                QVERIFY(fs::file_size(desk / (odd + format)) > 0);
            }
            feedgauge({"export", "--format", "slim", "-o", odd + " slim", "--", file});
            VERIFY_CONTAINS(feedgauge({"merge", "--", odd + " slim", file}), "copy of 3 runs");
            VERIFY_CONTAINS(feedgauge({"compare", "--baseline", odd, "--", odd + " slim"}), odd);
        }
        QCOMPARE(std::ranges::count(allUnder(root.path()), "ran", &fs::path::filename), 0);
    }

    void aLinkInThePlaceOfAnyFileLeadsNowhere()
    {
        const TempDir disk;
        const TempDir outside;
        writeFile(outside / "file", std::string(mib, 'k'));
        writeFile(outside / "folder/0", "keep");
        const Workbench workbench({.candidates = {disk.path()}, .workload = writes + "'100ms'"});
        const auto runAfresh = [&] {
            fs::remove(workbench.evaluation());
            return workbench.run();
        };
        QCOMPARE(runAfresh().status, 0);
        const std::vector<fs::path> made = allUnder(disk.path());
        QVERIFY(made.size() >= 5);
        for (const fs::path& path : made) {
            const bool isFolder = fs::is_directory(path);
            fs::remove_all(path);
            fs::create_symlink(outside / (isFolder ? "folder" : "file"), path);
            QVERIFY2(runAfresh().status <= 1, path.c_str());
            QVERIFY(workbench.command({"clean", workbench.plan()}).status <= 1);
            QVERIFY2(readFile(outside / "file") == std::string(mib, 'k') && allUnder(outside.path()).size() == 3 &&
                         readFile(outside / "folder/0") == "keep",
                     path.c_str());
            fs::remove_all(made.front());
            QCOMPARE(runAfresh().status, 0);
        }
    }

    void aLinkInThePlaceOfTheAgentIsReplacedAndNotRun()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(
            {.sshd = &sshd, .hosts = "node1", .candidates = {disk.path()}, .workload = writes + "'1s'"});
        QCOMPARE(workbench.command({"check", workbench.plan()}).status, 0);
        const fs::path agent = allUnder(sshd.home() / ".cache/feedgauge").at(0);
        const std::uintmax_t size = fs::file_size(agent);
        writeScript(disk / "other", "touch " + (disk / "ran").string() + "; exit");
        fs::resize_file(disk / "other", size);
        const std::string other = readFile(disk / "other");
        fs::create_directory(disk / "folder");
        for (const char* target : {"other", "folder"}) {
            fs::remove(agent);
            fs::create_symlink(disk / target, agent);
            const Outcome outcome = workbench.command({"check", workbench.plan()});
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
            QVERIFY(!fs::is_symlink(agent) && !fs::exists(disk / "ran") && readFile(disk / "other") == other &&
                    fs::is_empty(disk / "folder"));
        }
    }

    void aFolderThatOthersCouldSwapGetsNoAgent()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        fs::create_directory(sshd.home() / ".cache");
        fs::permissions(sshd.home() / ".cache", fs::perms::all);
        fs::permissions(sshd.temporary(), fs::perms::all | fs::perms::sticky_bit);
        const Workbench workbench(
            {.sshd = &sshd, .hosts = "node1", .candidates = {disk.path()}, .workload = writes + "'1s'"});
        QCOMPARE(workbench.command({"check", workbench.plan()}).status, 0);
        QVERIFY(fs::is_empty(sshd.home() / ".cache"));
        QCOMPARE(allUnder(sshd.temporary()).size(), 2U);
    }

    void anotherUsersWorkspaceIsNotUsed()
    {
        REQUIRE_ROOT();
        const TempDir disk;
        const fs::path theirs = disk / "feedgauge-0-local";
        writeFile(theirs / "made-by-feedgauge", "");
        QCOMPARE(::chown(theirs.c_str(), 65534, 65534), 0);
        const Workbench workbench({.candidates = {disk.path()}, .workload = writes + "'100ms'"});
        const Outcome outcome = workbench.run();
        VERIFY_CONTAINS(outcome.output + outcome.errors, "belongs to another user");
        QCOMPARE(allUnder(theirs).size(), 1U);
    }

    void otherUsersReachNeitherTheAgentNorItsSpoolNorItsData()
    {
        REQUIRE_ROOT();
        REQUIRE_SSHD();
        const TempDir shared;
        fs::permissions(shared.path(), fs::perms::all | fs::perms::sticky_bit);
        fs::create_directory(shared / "home");
        fs::permissions(shared / "home", fs::perms(0755));
        const Sshd sshd({.loginScript = "umask 0; HOME=" + (shared / "home").string()});
        const Workbench workbench(
            {.sshd = &sshd, .hosts = "node1", .candidates = {shared.path()}, .workload = writes + "'2min'"});
        const std::unique_ptr<Process> running = workbench.startAndMeasure(1);
        QCOMPARE(statusAsNobody({"ls", shared / "home"}), 0);

        std::vector<fs::path> own = allUnder(shared.path());
        std::erase(own, shared / "home");
        const std::size_t files = own.size();
        for (const pid_t agent : processesNaming((shared / "home/.cache").string())) {
            for (const fs::path& open : fs::directory_iterator(fmt::format("/proc/{}/fd", agent))) {
                if (std::error_code closed;
                    fs::read_symlink(open, closed).string().starts_with("/memfd:feedgauge-spool")) {
                    own.push_back(open);
                }
            }
        }
        QVERIFY(files >= 7 && own.size() > files);
        for (const fs::path& path : own) {
            QVERIFY2(statusAsNobody({"test", "-r", path, "-o", "-w", path}) == 1, path.c_str());
        }
        running->signal(SIGINT);
        QCOMPARE(running->wait(), 130);
    }
};

QTEST_GUILESS_MAIN(OddPlacesTest)
#include "odd_places_test.moc"
