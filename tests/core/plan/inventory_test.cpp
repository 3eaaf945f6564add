#include "core/plan/fields.h"
#include "core/plan/hosts.h"
#include "core/plan/inventory/folding.h"
#include "core/plan/inventory/inventory.h"
#include "core/plan/inventory_notes.h"
#include "tests/core/plan/plan_texts.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"

#include <QTemporaryDir>

#include <fstream>
#include <set>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

/// "g1/r1 nas/r1! login?": each host, with its rack and a mark for storage or for a node that runs nothing.
QString brief(const std::vector<Node>& nodes)
{
    const std::map<Role, std::string> marks{{Role::Gpu, ""}, {Role::Storage, "!"}, {Role::Client, "?"}};
    Names names;
    for (const Node& each : nodes) {
        names.push_back(each.host + (each.rack.empty() ? "" : "/" + each.rack) + marks.at(each.role));
    }
    return qs(join(names, " "));
}

QString nodesIn(std::string_view text, const InventoryChoice& choice = {})
{
    try {
        return brief(parseInventory(text, "/nowhere/hosts", choice).nodes);
    } catch (const BadInput& error) {
        return error.what();
    }
}

struct Case {
    const char* name;
    std::string text;
    const char* expected;
    std::string group;
};

const std::string ini = "lone\n[gpu] # all of them\ng[1:3] ansible_host=10.0.0.1\n; off\n[rack_a]\ng[1:2]\n"
                        "[b]\ng3:2222 rack='Row 2' # moved\n[storage]\nnas\ng1\n[site:children]\nb\nstorage\n"
                        "[site:vars]\nrack = outer\n[storage:vars]\nrack=inner\n";
const std::string yaml = "---\nall:\n  vars: &usual {rack: r0}\n  children:\n    gpu:\n      hosts:\n"
                         "        g[08:10:2]: {rack: r1}\n        g11:\n          <<: *usual\n          role: storage\n"
                         "    both:\n      children:\n        gpu:\n      hosts:\n        login:\n...\n";
const std::string slurm = "ClusterName=c\nPartitionName=big Nodes=fast,c1\nNodeName=DEFAULT Features=rack7\n"
                          "nodename=g[1-2] \\\n Features=h100,rack1 NodeAddr=10.0.0.[5-6] # NodeName=no\n"
                          "NodeName=c[1-2]\nNodeSet=fast Feature=h100\nPartitionName=every Nodes=ALL\n";
const std::string topology = "SwitchName=top Switches=s[1-2]\nSwitchName=s1 Nodes=g[1-2]\nswitchname=s2 nodes=g[2,4]\n"
                             "SwitchName=s3 Nodes=g9\n";
const std::string csv =
    "Nodes,,\n\nRack,Host Name,Role\nr1,g[1,3],GPU\n,,\n\"Row \"\"B\"\", 2\",nas,Storage\nTotal,3,\n";

const std::vector<Case> readable{
    {"INI", ini, "lone g1/inner g2/rack_a g3/Row 2 nas/inner!"},
    {"INI children", ini, "g1/inner g3/Row 2 nas/inner!", "SITE"},
    {"INI letters", "db-[a:b][9:10]\n", "db-a9 db-a10 db-b9 db-b10"},
    {"INI addresses", "[x]\n[2001:db8::1]:22\nfe80::1\n", "2001:db8::1 fe80::1"},
    {"INI template", "g1 rack=\"{{ lookup('pipe', 'id') }}\"\n", "g1"},
    {"INI commented out", "[all]\n#g1\n[a:children]\nb\n[b]\n", ""},
    {"YAML", yaml, "g08/r1 g10/r1 g11/r0! login/r0?"},
    {"YAML group", yaml, "g08/r1 g10/r1 g11/r0!", "gpu"},
    {"YAML list", "- g1\n- g2\n", "g1 g2"},
    {"JSON", "{\"_meta\": {\"hostvars\": {\"g1\": {\"rack\": 4}}}, \"gpu\": {\"hosts\": [\"g1\", \"g2\"]}}", "g1/4 g2"},
    {"slurm.conf", slurm, "g1/rack1 g2/rack1 c1/rack7 c2/rack7"},
    {"partition", slurm, "g1/rack1 g2/rack1 c1/rack7", "big"},
    {"partition of all", slurm, "g1/rack1 g2/rack1 c1/rack7 c2/rack7", "every"},
    {"topology", topology, "g1/s1 g2/s1 g4/s2 g9/s3"},
    {"spine", topology, "g1/s1 g2/s1 g4/s2", "top"},
    {"blocks", "BlockName=b1 Nodes=g[1-2]\nBlockSizes=2\n", "g1/b1 g2/b1"},
    {"Open MPI", "g1 slots=8 max_slots=8\ng2 slots = 2\ng1\n", "g1 g2"},
    {"MPICH", "g1:8\n10.0.0.2:4 ifhn=x\n", "g1 10.0.0.2"},
    {"CSV", csv, "g1/r1 g3/r1 nas/Row \"B\", 2!"},
    {"CSV rack", csv, "g1/r1 g3/r1", "R1"},
    {"semicolons", "sep=;\nhost;rack\ng1;1,5\n", "g1/1,5"},
    {"tabs", "Our nodes, 2027\n\tHOST\tRACK\n\tg1\tr 1\n", "g1/r 1"},
    {"sinfo", "NODELIST  NODES PARTITION\ng[1-2]  2 main*\ng3  1 other\n", "g1 g2", "main"},
    {"one column", "hostname\ng1\n", "g1"},
    {"list", "# hosts\ng1\n\n  G1 # again\nal@g[2-3],\nnode\n", "g1 al@g2 al@g3 node"},
    {"one line", "g[1-2],nas\n", "g1 g2 nas"},
    {"service groups", "[mg_logins]\na\n[slurm-master]\nb\nc\n[slurm-node]\nc\n[gpu_login]\nd\n", "a? b? c d?"},
    {"service names", "[x]\nmgmt01\nsite-head.example\nheadway1\ng1.admin.example\n",
     "mgmt01? site-head.example? headway1 g1.admin.example"},
    {"service chosen", "[login]\na\n[gpu]\nb\n", "a", "login"},
    {"stated roles", "host,role\na,Login node\nb,storage client\nlogin1,gpu\nc,storage-head\n", "a? b login1 c!"},
    {"a master among MPI hosts", "master slots=2\ng1 slots=2\n", "master g1"},
    {"names without numbers", "Zeus\nHera\n", "Zeus Hera"},
    {"partition named as a feature", "NodeName=g[1-2] Feature=gpu\nPartitionName=gpu Nodes=g1\n", "g1", "gpu"},
    {"own feature", "NodeName=DEFAULT Features=rack1\nNodeName=g1 Feature=rack2\n", "g1/rack2"},
    {"ssh config", "Host *\n  User al\nHost=g1 g1.example\n  HostName 10.0.0.1\n", "g1"},
};

/// Each level names the one below it twice: 2 to the 40 groups in all.
std::string aliasBomb()
{
    std::string text = "g0: &g0\n  hosts:\n    a:\n";
    for (int level = 1; level <= 40; ++level) {
        text += fmt::format("g{0}: &g{0} {{children: {{x{0}: *g{1}, y{0}: *g{1}}}}}\n", level, level - 1);
    }
    return text;
}

const std::vector<Case> refused{
    {"empty", " \n", "hosts: the file is empty"},
    {"program", "#!/bin/sh\necho g1\n", "hosts:1: this is a program"},
    {"plugin", "plugin: aws_ec2\n", "hosts:1: this sets up an Ansible plugin"},
    {"workbook", "PK\x03\x04", "Save the sheet of hosts as CSV"},
    {"large", std::string(1'100'000, 'a'), "the most for an inventory"},
    {"option", "g1\n-oProxyCommand\n", "hosts:2: \"-oProxyCommand\" starts with a dash"},
    {"shell", "[a]\n$(id)\n", "hosts:2: \"$(id)\" is not a host's name"},
    {"no headings", "g1,r1\ng2,r1\n", "hosts:1: \"g1,r1\" could be several hosts, a host and its rack"},
    {"title", "Our nodes\n[a]\ng1\n", "hosts:1: \"nodes\" follows the host"},
    {"wide row", "host,rack\ng1,g2,r1\n", "hosts:2: this row has 3 cells"},
    {"open quote", "host,rack\ng1,\"r1\ng2,r1\n", "hosts:2: a quote"},
    {"two racks", "host,rack\ng1,a\ng1,b\n", "hosts:3: \"g1\" is in rack \"b\" here"},
    {"backwards", "[a]\ng[3:1]\n", "hosts:2: the range"},
    {"no step", "[a]\ng[1:3:0]\n", "hosts:2: the range"},
    {"wide range", "[a]\ng[1:99999999999]\n", "more than 4096 nodes"},
    {"product", "[a]\ng[1:99][1:99][1:99]\n", "more than 4096 nodes"},
    {"sum", "a[1-4096]\nb\n", "these are 4097 nodes"},
    {"many ranges", numbered(20, "r#n[1-4096]\n"), "more than 32768 hosts"},
    {"circle", "[z]\n[a:children]\nz\na\n", "the group \"a\" contains itself"},
    {"switch circle", "SwitchName=a Switches=b\nSwitchName=b Switches=a\n", "contains itself"},
    {"alias circle", "all: &a\n  children:\n    x: *a\n", "contain themselves"},
    {"alias bomb", aliasBomb(), "too many entries"},
    {"deep", "all: " + std::string(50'000, '['), "not sound YAML"},
    {"playbook", "- hosts: all\n  tasks: []\n", "hosts:1: a name is needed here"},
    {"two documents", yaml + "---\nb:\n", "hosts:18: a second YAML document"},
    {"no hosts key", "all:\n  g1:\n", "hosts:2: \"g1\" is skipped"},
    {"broken list", "NodeName=g1, g2\n", "hosts:1: \"g2\" is no Key=value"},
    {"no node's name", "NodeName=g1\nNodeName=\n", "hosts:2: NodeName has no value"},
    {"bare switch", "SwitchName=a\n", "hosts:1: a switch needs"},
    {"stray nodes", "SwitchName=a Nodes=g1\nNodes=g2\n", "hosts:2: these nodes are under no switch"},
    {"numbered title", "Rack 1\ng1\n", "hosts:1: \"Rack 1\" is not a host with its slots"},
    {"title of one word", "inventory\ng1\ng2\n", "hosts:1: \"inventory\" could be a title or a host"},
    {"capital title", "g1\n\nSpares\ng2\n", "hosts:3: \"Spares\" could be a title"},
    {"rack as a title", "Rack1\ng1\n", "hosts:1: \"Rack1\" could be a title"},
    {"title over slots", "Production\ng1 slots=8\n", "hosts:1: \"Production\" could be a title"},
    {"title over groups", "Production\n[gpu]\ng1\n", "hosts:1: \"Production\" could be a title"},
    {"no such group", ini, "no group or rack \"stroage\". The nearest is \"storage\"", "stroage"},
};

std::string utf16(const std::string& text)
{
    std::string bytes = "\xff\xfe";
    for (const char letter : text) {
        bytes += {letter, '\0'};
    }
    return bytes;
}

struct Folder {
    QTemporaryDir made;
    fs::path path = made.path().toStdString();

    void write(const char* name, std::string_view text) const { std::ofstream(path / name) << text; }
    [[nodiscard]] Plan plan(const std::string& keys) const
    {
        return parsePlan("[[node]]\n" + keys + "\n" + candidate + workload, path / "plan.toml");
    }
    [[nodiscard]] std::string refusal(const std::string& keys) const
    {
        return errorOf<PlanError>([&] { std::ignore = plan(keys); });
    }
};

std::vector<Node> someNodes()
{
    std::vector<Node> nodes;
    std::set<std::string> taken;
    for (int runs = *rc::gen::inRange(1, 8); runs > 0; --runs) {
        const std::string shape = *rc::gen::element<std::string>("g#", "r1n#", "r#n1", "10.0.0.#", "g#.example");
        const std::string rack = *rc::gen::element<std::string>("", "r1", "Row 2", "機架");
        const int first = *rc::gen::inRange(0, 105);
        const int width = *rc::gen::inRange(1, 4);
        for (int number = first, end = first + *rc::gen::inRange(1, 14); number < end; ++number) {
            if (std::string host = replaceAll(shape, "#", fmt::format("{:0{}}", number, width));
                taken.insert(host).second) {
                nodes.push_back({std::move(host), rack, number % 7 == 6 ? Role::Storage : Role::Gpu});
            }
        }
    }
    return nodes;
}

/// The same nodes as CSV, INI and YAML.
Names writtenOut(const std::vector<Node>& nodes)
{
    Names texts{"role;host;rack\n", "[cluster]\n", "cluster:\n  hosts:\n"};
    for (const Node& each : nodes) {
        texts[0] += fmt::format("{};{};{}\n", nameOf(each.role), each.host, each.rack);
        texts[1] += fmt::format("{} rack='{}' role={}\n", each.host, each.rack, nameOf(each.role));
        texts[2] += fmt::format("    {}: {{rack: '{}', role: {}}}\n", each.host, each.rack, nameOf(each.role));
    }
    return texts;
}

} // namespace

class InventoryTest : public QObject {
    Q_OBJECT

private slots:
    void eachFormReadsTheSameHoweverItIsSaved()
    {
        for (const Case& each : readable) {
            const std::string windows = replaceAll(each.text, "\n", "\r\n");
            for (const std::string& text :
                 {each.text, "\ufeff" + windows, utf16(windows), "\n\n" + each.text + "\n\n"}) {
                QCOMPARE(each.name + (": " + nodesIn(text, {each.group})), each.name + (": " + qs(each.expected)));
            }
        }
    }

    void whatIsWrongOrUnclearIsNamed()
    {
        for (const Case& each : refused) {
            VERIFY_CONTAINS(nodesIn(each.text, {each.group}), each.expected);
        }
    }

    void groupCanBeHadOfMoreHostsThanAPlanTakes() { QCOMPARE(nodesIn("[a]\na[1:4096]\n[b]\nb1\n", {"b"}), "b1"); }

    void addressesAreTakenOnRequestAndChecked()
    {
        QCOMPARE(nodesIn(slurm, {.addresses = true}), "10.0.0.5/rack1 10.0.0.6/rack1 c1/rack7 c2/rack7");
        VERIFY_CONTAINS(join(parseInventory(slurm, "/nowhere/x").notes, " "), "--addresses");
        VERIFY_CONTAINS(nodesIn(ini, {.addresses = true}), "shares the address");
        VERIFY_CONTAINS(nodesIn("g1 ansible_host=-oX\n", {.addresses = true}), "starts with a dash");
    }

    void slurmConfTakesItsIncludesAndTheTopologyBesideIt()
    {
        const Folder folder;
        folder.write("slurm.conf", "ClusterName=c\nInclude /etc/none/nodes.conf\ninclude lost.conf\n");
        folder.write("nodes.conf", "NodeName=g[1-2]\nInclude slurm.conf\n");
        folder.write("topology.conf", topology);
        const Inventory found = loadInventory(folder.path / "slurm.conf");
        QCOMPARE(brief(found.nodes), "g1/s1 g2/s1");
        VERIFY_CONTAINS(join(found.notes, " "), "\"lost.conf\" is not here");
        VERIFY_CONTAINS(join(found.notes, " "), "g2 is under both s1 and s2");
    }

    void planTakesNodesFromAFileBesideIt()
    {
        const Folder folder;
        folder.write("hosts", ini);
        folder.write("none", "[all]\n");
        QCOMPARE(brief(folder.plan("inventory = 'hosts'\ngroup = 'site'").nodes), "g1/inner g3/Row 2 nas/inner!");
        const Plan plan =
            folder.plan("inventory = 'hosts'\ngroup = 'storage'\nrack = 9\nrole = 'gpu'\nscratch = '/s/{host}'");
        QCOMPARE(brief(plan.nodes), "g1/9 nas/9");
        QCOMPARE(plan.nodes[1].scratch, "/s/nas");
        QCOMPARE(brief(folder.plan("inventory = 'hosts'\ngroup = 'b'\naddresses = true").nodes), "10.0.0.1/Row 2");
        VERIFY_CONTAINS(folder.refusal("inventory = 'gone'"), "plan.toml:2: inventory: cannot read");
        VERIFY_CONTAINS(folder.refusal("inventory = 'gone'"), "do not hold their inventories");
        VERIFY_CONTAINS(folder.refusal("inventory = 'none'"), "has no hosts");
        VERIFY_CONTAINS(folder.refusal("inventory = 'hosts'\nhost = 'a'"),
                        ":3: host: this [[node]] has an inventory too");
        VERIFY_CONTAINS(folder.refusal("host = 'a'\ngroup = 'b'"), ":3: group: it is for an inventory");
        VERIFY_CONTAINS(folder.refusal("host = 'G2'\n[[node]]\ninventory = 'hosts'"),
                        ":4: inventory: \"g2\" is already used on line 2");
    }

    void planRefusesAMissingIncludeUnlessItsPartitionIsWhole()
    {
        const Folder folder;
        folder.write("slurm.conf", "ClusterName=c\nInclude %c.conf\nNodeName=g[1-2]\nPartitionName=a Nodes=g[1-2]\n"
                                   "PartitionName=b Nodes=g[2-3]\nPartitionName=c Nodes=ALL\n");
        const std::string keys = "inventory = 'slurm.conf'\n";
        for (const char* group : {"", "group = 'b'", "group = 'c'", "group = 'd'"}) {
            VERIFY_CONTAINS(folder.refusal(keys + group), "\"c.conf\" is not here");
        }
        QCOMPARE(brief(folder.plan(keys + "group = 'a'").nodes), "g1 g2");
        folder.write("c.conf", "NodeName=g3\n");
        QCOMPARE(brief(folder.plan(keys + "group = 'b'").nodes), "g3 g2");
    }

    void planLeavesServiceNodesOutAndSaysSo()
    {
        const Folder folder;
        folder.write("hosts", "spare\n[login]\nl[1:2]\n[gpu]\ng1\n[site:children]\ngpus\n");
        const Plan plan = folder.plan("inventory = 'hosts'\nrole = 'gpu'");
        QCOMPARE(brief(plan.nodes), "spare g1");
        const std::string notes = join(inventoryNotes(plan, folder.path / "plan.toml"), "\n");
        VERIFY_CONTAINS(notes, "hosts: Taken for login or management nodes, which a plan leaves out: l[1-2].");
        VERIFY_CONTAINS(notes, "yet taken for gpu nodes: spare.");
        VERIFY_CONTAINS(notes, "\"spare\" is taken for a host");
        VERIFY_CONTAINS(notes, "\"gpus\" has no heading");
        QVERIFY(inventoryNotes(folder.plan("host = 'a'"), folder.path / "plan.toml").empty());
    }

    void formOffersTheGroupOnceThereIsAnInventory()
    {
        const auto shown = [](const std::string& keys) {
            Names names;
            for (const Field& field : fieldsOf(outlineOf("[[node]]\n" + keys).table({"node", 0}))) {
                names.push_back(field.isMinor ? "-" : field.key);
            }
            return qs(replaceAll(join(names, " "), "- ", ""));
        };
        QCOMPARE(shown("host = 'a'"), "host rack -");
        QCOMPARE(shown("inventory = 'a'"), "inventory group rack -");
    }

    void rangesFoldAsPeopleWriteThem()
    {
        const auto nodes = parseInventory("g08,g09,g10,g12,nas,r1n1,r2n1,n9,n10", "x").nodes;
        QCOMPARE(qs(foldHosts(nodes)), "g[08-10,12],nas,r[1-2]n1,n[9-10]");
    }

    void foldedNodesComeBackFromAPlan()
    {
        QVERIFY(holds([] {
            std::vector<Node> nodes = someNodes();
            nodes[0].role = Role::Gpu;
            Names hosts(nodes.size());
            std::ranges::transform(nodes, hosts.begin(), &Node::host);
            RC_ASSERT(expandHosts(foldHosts(nodes)) == hosts);
            std::vector<Node> back = parse(nodeTables(nodes) + candidate + workload).nodes;
            RC_ASSERT(back[0].host == nodes[0].host);
            std::ranges::sort(nodes, {}, &Node::host);
            std::ranges::sort(back, {}, &Node::host);
            RC_ASSERT(brief(back).toStdString() == brief(nodes).toStdString());
        }));
    }

    void anyNodesComeBackFromEachFormat()
    {
        QVERIFY(holds([] {
            const std::vector<Node> nodes = someNodes();
            for (const std::string& text : writtenOut(nodes)) {
                RC_ASSERT(nodesIn(text).toStdString() == brief(nodes).toStdString());
            }
        }));
    }

    void damagedFileGivesSoundHostsOrAMessageThatNamesIt()
    {
        QVERIFY(holds([] {
            for (const Case& each : readable) {
                std::string text = each.text;
                for (int changes = *rc::gen::inRange(1, 4); changes > 0; --changes) {
                    const std::size_t at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
                    text.replace(at, *rc::gen::inRange(0, 3), 1,
                                 *rc::gen::elementOf(std::string("[]:,;=\"'#*&{}\\-\n\t 0$")));
                }
                std::vector<Node> nodes;
                const std::string error = errorOf<PlanError>([&] { nodes = parseInventory(text, "/nowhere/x").nodes; });
                RC_ASSERT(error == "no error" || error.starts_with("/nowhere/x:"));
                for (const Node& found : nodes) {
                    RC_ASSERT(expandHosts(found.host) == Names{found.host});
                }
            }
        }));
    }

    void publicSamplesGiveTheirKnownHosts()
    {
        std::ifstream expected(test::samplePath("EXPECTED.tsv"));
        if (!expected) {
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");
        }
        int checked = 0;
        for (std::string line; std::getline(expected, line);) {
            const std::vector<std::string_view> cells = split(line, '\t');
            if (!line.starts_with("inventory/") || (cells.at(1) != "host_count" && cells.at(1) != "first_host")) {
                continue;
            }
            const std::vector<Node> nodes = loadInventory(test::samplePath(std::string(cells[0]))).nodes;
            const std::string first = nodes.empty() ? "absent" : nodes[0].host;
            const std::string got = cells[1] == "first_host" ? first : std::to_string(nodes.size());
            QCOMPARE(qs(fmt::format("{} {}", cells[0], got)), qs(fmt::format("{} {}", cells[0], cells.at(2))));
            ++checked;
        }
        QVERIFY(checked > 0);
    }
};

QTEST_APPLESS_MAIN(InventoryTest)
#include "inventory_test.moc"
