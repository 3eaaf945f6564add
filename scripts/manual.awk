# awk -v form=1|bash|fish -v version=TEXT -f manual.awk
# Reads each command's help after a line "@@ COMMAND". The first has no name, and is the program's own.

function trimmed(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

# A row is "  NAMES [VALUE] [NOTES]", and its description starts 28 columns further on, here or on the next line.
function takeRow(line,    indent, head, words, count, row) {
    indent = match(line, /[^ ]/) - 1
    if (indent >= 28) {
        about[last, rows[last]] = trimmed((padded ? about[last, rows[last]] : "") " " trimmed(line))
        return
    }
    head = substr(line, indent + 28, 1) == " " && substr(line, indent + 29, 1) != " " ? substr(line, 1, indent + 28) : line
    padded = head ~ /  $/
    count = split(head, words, " ")
    row = ++rows[last]
    names[last, row] = words[1]
    value[last, row] = count > 1 && words[2] !~ /^(REQUIRED|Excludes:|Needs:|\.\.\.)$/ ? words[2] : ""
    about[last, row] = trimmed(substr(line, length(head) + 1))
}

function replaced(text, from, to,    at, done) {
    while ((at = index(text, from)) > 0) {
        done = done substr(text, 1, at - 1) to
        text = substr(text, at + length(from))
    }
    return done text
}

function roff(text) {
    return "\\&" replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "`", "\\(ga")
}

function printRows(at,    row) {
    for (row = 1; row <= rows[at]; row++) {
        if (at == 1 || names[at, row] != "-h,--help") {
            print ".TP\n\\fB" roff(replaced(names[at, row], ",", ", ")) "\\fR \\fI" roff(value[at, row]) "\\fR"
            print roff(about[at, row])
        }
    }
}

# Indented lines are tables, and stay as they are.
function printNotes(at,    lines, count, line) {
    count = split(notes[at], lines, "\n")
    for (line = 1; line < count; line++) {
        print (lines[line] == "" ? ".PP" : lines[line] ~ /^ / ? ".nf\n" roff(lines[line]) "\n.fi" : roff(lines[line]))
    }
}

function printPage(    at) {
    print ".TH FEEDGAUGE 1 \"\" \"" version "\"\n.SH NAME\nfeedgauge \\- matched storage benchmarks for GPU clusters"
    print ".SH SYNOPSIS\n\\fBfeedgauge\\fR [\\fIFILE\\fR]\n.br\n\\fBfeedgauge\\fR \\fICOMMAND\\fR ..."
    print ".SH DESCRIPTION\n" roff(summary[1])
    printRows(1)
    printNotes(1)
    print ".SH COMMANDS"
    for (at = 2; at <= last; at++) {
        print ".SS " roff(usage[at]) "\n" roff(summary[at]) "."
        printNotes(at)
        printRows(at)
    }
    print ".SH SEE ALSO\nThe manual, in share/doc/feedgauge beside share/man. Start with README.md."
}

function optionsOf(at,    row, words) {
    for (row = 1; row <= rows[at]; row++) {
        if (names[at, row] ~ /^-/) {
            words = words " " replaced(names[at, row], ",", " ")
        }
    }
    return trimmed(words)
}

function printBash(    at, commands) {
    print "# Made from feedgauge's help. Where this offers nothing, the shell offers files.\n_feedgauge() {"
    print "    local word=${COMP_WORDS[COMP_CWORD]} words\n    case $COMP_CWORD:${COMP_WORDS[1]} in"
    for (at = 2; at <= last; at++) {
        commands = commands command[at] " "
    }
    print "        1:*) words='" commands optionsOf(1) "' ;;"
    for (at = 2; at <= last; at++) {
        print "        *:" command[at] ") words='" optionsOf(at) "' ;;"
    }
    print "    esac\n    COMPREPLY=()"
    print "    [[ $COMP_CWORD != 1 && $word != -* ]] || COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}"
    print "complete -o default -F _feedgauge feedgauge"
}

function fishText(text) {
    return "'" replaced(replaced(text, "\\", "\\\\"), "'", "\\'") "'"
}

function printFish(    at, row, when, flags) {
    print "# Made from feedgauge's help."
    for (at = 1; at <= last; at++) {
        when = at == 1 ? "__fish_use_subcommand" : "'__fish_seen_subcommand_from " command[at] "'"
        if (at > 1) {
            print "complete -c feedgauge -n __fish_use_subcommand -a " command[at] " -d " fishText(summary[at])
        }
        for (row = 1; row <= rows[at]; row++) {
            if (names[at, row] ~ /^-/) {
                flags = replaced(replaced("," names[at, row], ",--", " -l "), ",-", " -s ")
                print "complete -c feedgauge -n " when flags (value[at, row] == "" ? "" : " -r") " -d " fishText(about[at, row])
            }
        }
    }
}

/^@@ / { command[++last] = $2; part = "summary"; next }
part == "summary" { summary[last] = $0; part = "usage"; next }
part == "usage" { usage[last] = substr($0, length("Usage: ") + 1); part = "notes"; next }
/^ *(Positionals|Options):$/ { part = "rows"; next }
/^(Subcommands:$|\[Option Group)/ { part = "skipped"; next }
/^$/ && part != "notes" { part = "notes" }
part == "rows" { takeRow($0) }
part == "notes" && !($0 == "" && notes[last] ~ /(^|\n)\n$/) { notes[last] = notes[last] $0 "\n" }

END {
    if (form == "bash") {
        printBash()
    } else if (form == "fish") {
        printFish()
    } else {
        printPage()
    }
}
