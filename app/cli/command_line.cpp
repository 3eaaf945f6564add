#include "app/cli/command_line.h"

#include "app/cli/commands.h"
#include "app/cli/convert_command.h"
#include "app/cli/export_command.h"
#include "app/cli/gpu_test_command.h"
#include "app/cli/import_command.h"
#include "app/cli/inspect_command.h"
#include "app/cli/nodes_command.h"
#include "app/cli/watch_command.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/version.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace fg {
namespace {

constexpr const char* overview = R"(Start with:
  feedgauge demo --store demo.feedgauge     this machine's disk against its memory
  feedgauge presets                         workloads to name in a plan
  feedgauge run plan.toml --store a.feedgauge
  feedgauge a.feedgauge                     compare in the window

`feedgauge COMMAND --help` says more about each command.
Exit status: 0 done, 1 something failed, 2 bad input or usage, 3 a requirement is not met, 130 interrupted.)";

using Command = std::function<Exit(const Arguments&)>;

class Parser {
public:
    explicit Parser(const Printer& printer)
    {
        app_.set_version_flag("--version", nameAndVersion());
        app_.add_option("FILE", file_, "A plan or an evaluation to open in the window, or a file to import there")
            ->type_name("");
        app_.require_subcommand(0, 1);
        addRunningCommands();
        addNodesCommand();
        addInspectCommand();
        addGpuTestCommand();
        addWatchCommands();
        addReadingCommands();
        addDecideCommand();
        addReportCommand(printer);
        addImportCommand();
        addFileCommands();
        addConvertCommand();
        addExportCommand();
        app_.footer(overview);
    }

    int run(int argc, const char* const* argv, const OpenWindow& openWindow)
    {
        if (argc == 2 && std::string_view(argv[1]) == "help") {
            return app_.exit(CLI::CallForHelp());
        }
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            if (error.get_exit_code() == 0) {
                return app_.exit(error);
            }
            requireFile();
            const std::string command =
                app_.get_subcommands().empty() ? "" : app_.get_subcommands()[0]->get_name() + ' ';
            throw BadInput(fmt::format("{}. See `feedgauge {}--help`.", error.what(), command));
        }
        requireFile();
        if (command_ == nullptr) {
            return openWindow(file_);
        }
        if (file_) {
            throw BadInput(
                fmt::format("{} does not belong before the command. See `feedgauge --help`.", quote(*file_)));
        }
        return static_cast<int>(command_(arguments_));
    }

private:
    /// A word that is no file is most likely a misspelt command.
    void requireFile() const
    {
        if (std::error_code ignored; file_ && !std::filesystem::exists(*file_, ignored)) {
            const bool isWord = file_->find_first_of("./") == std::string::npos;
            throw BadInput(isWord
                               ? fmt::format("{} is neither a command nor a file. The nearest command is \"{}\"; see "
                                             "`feedgauge --help`.",
                                             quote(*file_), nearest(*file_, names_))
                               : fmt::format("cannot open {}: there is no such file. Check its name.", *file_));
        }
    }

    CLI::App& add(const char* name, const Command& command, const char* summary, const std::string& details)
    {
        names_.emplace_back(name);
        return *app_.add_subcommand(name, summary)->footer(details)->callback([this, command] { command_ = command; });
    }

    void addPlan(CLI::App& command)
    {
        command.add_option("PLAN", arguments_.plan, "The plan, a TOML file")->required()->type_name("");
    }
    void addPlanToReach(CLI::App& command)
    {
        addPlan(command);
        command.add_flag("--allow-commands", arguments_.allowCommands,
                         "Let the plan run its commands, which are listed without this");
    }
    void addPlanToRun(CLI::App& command)
    {
        addPlanToReach(command);
        command.add_flag("--skip-unreachable", arguments_.skipUnreachable,
                         "Go on without the nodes that cannot be reached");
    }
    void addEvaluation(CLI::App& command)
    {
        command.add_option("FILE", arguments_.evaluation, "The evaluation")->required()->type_name("");
    }
    void addJson(CLI::App& command) { command.add_flag("--json", arguments_.json, "Print JSON in place of tables"); }
    void addStore(CLI::App& command, const char* help)
    {
        command.add_option("--store", arguments_.evaluation, help)->type_name("FILE");
    }

    void addRunningCommands()
    {
        CLI::App& demo =
            add("demo", demoCommand, "Evaluate this machine's disk against its memory",
                "A real evaluation, in under a minute. It writes up to 512 MiB to each, and removes that again.");
        addStore(demo, "Where to keep the evaluation (default: demo.feedgauge)");

        CLI::App& presets = add(
            "presets", presetsCommand, "List the ready-made workloads, or print one",
            "A plan names one under [[workload]], like preset = \"unet3d-h100\". Any key beside that overrides the\n"
            "preset, shrink = 100 fits it to a small lab, and search = { busy = 90 } finds how many GPUs it feeds.\n"
            "A suite stands for several workloads.");
        presets.add_option("NAME", arguments_.preset, "Print this one as [[workload]] tables, to paste into a plan")
            ->type_name("");
        addJson(presets);

        CLI::App& plan = add("plan", planCommand, "Show what a plan would run, without connecting",
                             "Lists the nodes, candidates and workloads, with the time and the space that they need.");
        addPlan(plan);
        addJson(plan);

        addPlanToRun(
            add("check", checkCommand, "Connect, and try everything that could fail later",
                "Logs in to every node and starts its agent. Then tries each candidate's path, free space, O_DIRECT\n"
                "and engine. No dataset is written."));

        CLI::App& run = add("run", runCommand, "Run what an evaluation does not yet hold of a plan",
                            "Ctrl-C stops every agent and keeps what was measured; the same command then resumes.\n"
                            "Add a candidate to the plan at any time, and only its runs are made.");
        addPlanToRun(run);
        addStore(run, "The evaluation (default: the plan's name with .feedgauge)");
        run.add_option("--metrics", arguments_.metrics, "Serve /metrics for Prometheus, by default on loopback")
            ->type_name("[ADDRESS:]PORT");

        CLI::App& update =
            add("update", updateCommand, "Take a plan's requirements, claims and prices into an evaluation",
                "Runs nothing and connects to nothing. PLAN may also be a file of only such terms. What the plan\n"
                "has changed since last time is taken; what was changed only in the window stays.");
        addPlan(update);
        addStore(update, "The evaluation (default: the plan's name with .feedgauge)");

        addPlanToRun(add("clean", cleanCommand, "Remove datasets and agents from a plan's nodes",
                         "Only folders that feedgauge made and marked are removed. Evaluations are not touched."));

        CLI::App& stop =
            add("stop", stopCommand, "End the agents that were left on a plan's nodes",
                "An agent that loses feedgauge finishes its run, and waits for `feedgauge run` to take it over.\n"
                "This ends it at once: its fault is undone, its scratch removed, and what it kept is lost.");
        addPlanToReach(stop);
        addStore(stop, "Only this evaluation's agents (default: any that have lost their feedgauge)");
    }

    void addNodesCommand()
    {
        CLI::App& nodes = add(
            "nodes", [this](const Arguments& arguments) { return nodesCommand(nodes_, arguments.json); },
            "List the nodes and racks of an inventory",
            "Reads Ansible's INI and YAML, slurm.conf, topology.conf, MPI host files, ssh configs, CSV and plain\n"
            "lists, and connects to nothing. A plan can name the file itself: inventory = \"hosts.ini\" under "
            "[[node]].");
        nodes.add_option("INVENTORY", nodes_.inventory, "The file")->required()->type_name("");
        addJson(nodes);
        nodes.add_flag("--toml", nodes_.toml, "Print [[node]] tables, to paste into a plan")->excludes("--json");
        nodes.add_option("--group", nodes_.group, "Only this group, partition, switch or rack")->type_name("NAME");
        nodes.add_flag("--addresses", nodes_.addresses, "Take the file's addresses in place of its names");
    }

    void addInspectCommand()
    {
        CLI::App& inspect = add(
            "inspect", [this](const Arguments& arguments) { return inspectCommand(inspect_, arguments); },
            "Show what one node has, and what can be measured there",
            "Lists its hardware, what lies under PATH, what each probe sees, and why any sees nothing.\n"
            "Nothing is written to PATH.");
        inspect.add_option("HOST", inspect_.host, "A name, an ssh alias, or \"local\"")->required()->type_name("");
        addJson(inspect);
        inspect.add_option("--path", inspect_.path, "A directory or block device there (default: all devices)")
            ->type_name("PATH");
        inspect.add_option("--for", inspect_.length, "How long to watch (default: 2s)")->type_name("TIME");
        inspect.add_flag("--sudo", inspect_.sudo, "Read what needs root through `sudo -n`");
        addWaysToReach(inspect, inspect_, "Reach and probe HOST as this plan does");
    }

    void addWaysToReach(CLI::App& command, InspectArguments& node, const char* planHelp)
    {
        command.add_option("--ssh-config", node.sshConfig, "In place of ~/.ssh/config")->type_name("FILE");
        CLI::Option* plan =
            command.add_option("--plan", node.plan, planHelp)->type_name("PLAN")->excludes("--ssh-config");
        command.add_flag("--allow-commands", arguments_.allowCommands, "Let the plan run its commands for that")
            ->needs(plan);
    }

    void addGpuTestCommand()
    {
        CLI::App& test = add(
            "gpu-test", [this](const Arguments& arguments) { return gpuTestCommand(gpuTest_, arguments); },
            "Try every way to a node's GPUs, and say whether GPUDirect Storage works",
            "Makes short runs of the engines cuda and cufile and of training on real GPUs, checks their data, and\n"
            "asks NVML. It takes about half a minute and 256 MiB under PATH, which it removes again.\n"
            "Exits 1 if any part fails or is lacking.");
        test.add_option("PATH", gpuTest_.node.path, "A directory on the storage")->required()->type_name("");
        test.add_option("--host", gpuTest_.node.host, "A name or an ssh alias (default: this machine)")
            ->type_name("NODE");
        addJson(test);
        test.add_flag("--require-direct", gpuTest_.requireDirect, "Also fail unless the direct path is proven");
        test.add_option("--gpus", gpuTest_.gpus, "How many GPUs train (default: 1)")
            ->type_name("N")
            ->check(CLI::Range(1, 64).description(""));
        test.add_option("--for", gpuTest_.node.length, "The length of each run (default: 3s)")->type_name("TIME");
        addStore(test, "Keep the runs in this new evaluation");
        addWaysToReach(test, gpuTest_.node, "Reach NODE as this plan does");
    }

    void addWatchCommands()
    {
        CLI::App& watch = add(
            "watch", [this](const Arguments& arguments) { return watchCommand(watch_, arguments); },
            "Profile your own job while it runs",
            "Runs the probes on the plan's nodes, with no load, and writes nothing to the storage. The plan needs no\n"
            "workload. Ctrl-C is the normal end. Let it cover two checkpoints or more.");
        addPlanToRun(watch);
        addStore(watch, "The evaluation (default: the plan's name with .feedgauge)");
        watch.add_option("--for", watch_.length, "How long to watch (default: until Ctrl-C)")->type_name("TIME");
        watch.add_option("--candidate", arguments_.candidate, "The storage that the job uses, if the plan has several")
            ->type_name("NAME");
        watch.add_option("--name", watch_.name, "What to call the job")->type_name("NAME");
        addJson(watch);

        CLI::App& profile = add(
            "profile", [this](const Arguments& arguments) { return profileCommand(watch_, arguments); },
            "Print the profiles of the jobs that were watched",
            "Throughput, requests, checkpoints, the network brief and a fitted workload. The file may still be being\n"
            "written.");
        addEvaluation(profile);
        profile.add_option("RUN", watch_.run, "Only this one")->type_name("");
        addJson(profile);
        profile.add_flag("--toml", watch_.toml, "Print only the latest one's [[workload]], to append to a plan")
            ->excludes("--json");
    }

    void addReadingCommands()
    {
        CLI::App& results =
            add("results", resultsCommand, "List every run of an evaluation",
                "Figures are pooled over the nodes and leave out warm-up. The file may still be being written.");
        addEvaluation(results);
        addJson(results);
        results.add_flag("--nodes", arguments_.perNode, "Add a row for each node to the table");
        results.add_flag("--no-signals", arguments_.noSignals, "Leave the bulk of the telemetry out of the JSON");

        CLI::App& compare =
            add("compare", compareCommand, "Set the candidates side by side",
                "Only complete, matched runs are compared. A ratio is candidate over baseline, with its 95%\n"
                "interval; it takes at least two repeats to show a difference. Sweeps, searches and\n"
                "requirements follow.");
        addEvaluation(compare);
        addJson(compare);
        compare.add_option("--baseline", arguments_.baseline, "The candidate to compare with (default: the first)")
            ->type_name("NAME");
        compare.add_flag("--require", arguments_.require, "Exit with 3 unless every requirement passes");
        compare.add_option("--candidate", arguments_.candidate, "Judge only this candidate by the requirements")
            ->type_name("NAME");

        CLI::App& explain =
            add("explain", explainCommand, "Say whether a run can be trusted, and why it was slow",
                "Prints its caveats, the likely cause of each slow episode, its alerts and its telemetry.");
        addEvaluation(explain);
        explain.add_option("RUN", arguments_.run, "Its number in `feedgauge results`")->required()->type_name("");

        CLI::App& exclude = add("exclude", excludeCommand, "Leave a run out of comparisons",
                                "The run stays listed, with the reason, and `feedgauge run` makes it again.");
        addEvaluation(exclude);
        exclude.add_option("RUN", arguments_.run, "Its number in `feedgauge results`")->required()->type_name("");
        auto* either = exclude.add_option_group("One of")->require_option(1);
        either->add_option("--reason", arguments_.reason, "Why it should not count");
        either->add_flag("--undo")->description("Let the run count again");
    }

    void addDecideCommand()
    {
        CLI::App& decide = add("decide", decideCommand, "Weigh requirements, claims, cost and fit", describeTopics());
        addEvaluation(decide);
        addJson(decide);
        decide.add_option("--topic", arguments_.topic, "Only this one")->type_name("NAME");
        CLI::Option* claim =
            decide.add_option("--test-claim", arguments_.claim, "Print a [[workload]] that tests this claim")
                ->type_name("NAME")
                ->excludes("--topic", "--json");
        decide.add_option("--candidate", arguments_.candidate, "Whose claim, if several have that name")
            ->type_name("NAME")
            ->needs(claim);
    }

    void addReportCommand(const Printer& printer)
    {
        CLI::App& report = add(
            "report",
            [this, &printer](const Arguments& arguments) {
                return reportCommand(arguments.evaluation, report_, printer);
            },
            "Write the report as PDF, HTML or XLSX",
            "It needs no display, and only reads FILE. An earlier OUT is replaced whole, or left as it was.\n\n" +
                describeSections());
        addEvaluation(report);
        report.add_option("-o,--output", report_.outputs, "A .pdf, .html or .xlsx file. Repeat it for several")
            ->required()
            ->allow_extra_args(false)
            ->type_name("OUT");
        report.add_option("--paper", report_.paper, "In place of what the evaluation's [report] says")
            ->type_name("a4|letter");
        report.add_flag("--hide-hosts", report_.hideHosts, "Leave out the names of hosts");
        report.add_option("--vendor", report_.vendor, "Make this candidate's copy: no rival's name, price or claim")
            ->type_name("NAME");
        report.add_option("--without", report_.without, "Leave out a section. Repeat it for several")
            ->allow_extra_args(false)
            ->type_name("SECTION");
    }

    void addImportCommand()
    {
        CLI::App& importing = add(
            "import", [this](const Arguments& arguments) { return importCommand(import_, arguments); },
            "Add other tools' results, or a vendor's claims, to an evaluation",
            "Reads the results of fio, elbencho, MLPerf Storage, DLIO, IO500 and gdsio, claims as CSV, and traces of\n"
            "PyTorch's profiler. The format is told from the content. FILE is made if need be, and keeps the sources.\n"
            "What it has already is not added twice. After any failure, FILE is as it was.");
        addEvaluation(importing);
        importing.add_option("SOURCE", arguments_.sources, "Files, or folders to look through")
            ->required()
            ->type_name("");
        importing.add_option("--candidate", import_.candidate, "The storage system that they are of")
            ->required()
            ->type_name("NAME");
        importing.add_option("--workload", import_.workload, "What to call the runs (default: their own names)")
            ->type_name("NAME");
        importing
            .add_option("--run", import_.run, "The watched job that profiler traces are of (default: by the clocks)")
            ->type_name("ID");
        addJson(importing);
        importing.add_flag("--dry-run", import_.dryRun, "Show what the sources hold, and store nothing")
            ->excludes("--json");
    }

    void addFileCommands()
    {
        CLI::App& merge =
            add("merge", mergeCommand, "Add other evaluations' runs, notes, bookmarks and terms to one",
                "What FILE has already is not added twice. Sources are only read. After any failure, FILE is\n"
                "as it was.");
        addEvaluation(merge);
        merge.add_option("SOURCE", arguments_.sources, "The evaluations to take from")->required()->type_name("");

        CLI::App& verify =
            add("verify", verifyCommand, "Check that an evaluation's runs are unchanged",
                "Works out each run's digest again, and compares it with those that REPORT prints. Without a REPORT,\n"
                "it compares with the file's own, which shows damage but not forgery. Exits 1 if a run has changed\n"
                "or is missing.");
        addEvaluation(verify);
        verify.add_option("REPORT", arguments_.sources, "A PDF, HTML or XLSX report, a list of digests, or a digest")
            ->type_name("");
        addJson(verify);
    }

    void addConvertCommand()
    {
        CLI::App& convert = add(
            "convert", [this](const Arguments&) { return convertCommand(convert_); },
            "Print a fio job, a DLIO workload or an I/O trace as [[workload]] tables",
            "Append them to a plan. Comments list every option that was not carried over.\n"
            "Nothing in SOURCE is run, and no path or device in it becomes a target.");
        convert
            .add_option("SOURCE", convert_.source,
                        "A job file, a saved fio command, DLIO's YAML, Darshan DXT text or a fio iolog")
            ->required()
            ->type_name("");
        convert.add_option("--set", convert_.variables, "A job file's variable (default: from the environment)")
            ->type_name("NAME=VALUE")
            ->allow_extra_args(false);
    }

    void addExportCommand()
    {
        CLI::App& exporting = add(
            "export", [this](const Arguments& arguments) { return exportCommand(arguments.evaluation, export_); },
            "Write an evaluation in another form", describeExportFormats());
        addEvaluation(exporting);
        exporting.add_option("--format", export_.format, "One of those below")->required()->type_name("NAME");
        exporting.add_option("-o,--output", export_.output, "The file to write, which must not exist")
            ->required()
            ->type_name("OUT");
        ExportOptions& options = export_.options;
        exporting.add_option("--candidate", options.candidate, "Only this one")->type_name("NAME");
        exporting.add_option("--run", options.run, "Only this one, by its number in `feedgauge results`")
            ->type_name("N");
        exporting.add_option("--workload", options.workload, "csv, hlog: only this one")->type_name("NAME");
        exporting.add_option("--scale", options.scale, "csv, hlog: only this one")->type_name("NAME");
        exporting.add_flag("--nodes", options.nodes, "csv, hlog: node by node");
        exporting.add_flag("--ticks", options.ticks, "csv: tick by tick, as well as the totals");
        exporting.add_option("--path", options.path, "fio, kit: in place of the candidate's path")->type_name("DIR");
    }

    CLI::App app_{"Matched storage benchmarks for GPU clusters. With no command, opens the window.", "feedgauge"};
    Arguments arguments_;
    NodesArguments nodes_;
    ImportArguments import_;
    InspectArguments inspect_;
    GpuTestArguments gpuTest_;
    WatchArguments watch_;
    ReportArguments report_;
    ConvertArguments convert_;
    ExportArguments export_;
    std::optional<std::string> file_;
    std::vector<std::string_view> names_;
    Command command_;
};

int complain(std::string_view message, Exit status)
{
    std::ignore = std::fprintf(stderr, "%s\n", printable(message, 20'000).c_str());
    return static_cast<int>(status);
}

} // namespace

int runCommandLine(int argc, const char* const* argv, const OpenWindow& openWindow, const Printer& printer)
{
    try {
        const int status = Parser(printer).run(argc, argv, openWindow);
        if (std::fflush(stdout) != 0) {
            throw Error(fmt::format("cannot write the output: {}. Send it somewhere else.", systemMessage(errno)));
        }
        return status;
    } catch (const Cancelled&) {
        return complain("Stopped.", Exit::Interrupted);
    } catch (const BadInput& error) {
        return complain(error.what(), Exit::BadInput);
    } catch (const std::exception& error) {
        return complain(error.what(), Exit::Failed);
    }
}

} // namespace fg
