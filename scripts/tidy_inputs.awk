# awk -v root=CHECKOUT -f tidy_inputs.awk compile_commands.json
# One line for each source that is compiled: its path, a tab, the project's files that it reads (itself first), a tab,
# and its compile commands. The checkout's own path is taken out, so that two clones give the same lines.

function withoutRoot(text,    at, result) {
    while ((at = index(text, root)) > 0) {
        result = result substr(text, 1, at - 1) "."
        text = substr(text, at + length(root))
    }
    return result text
}

function valueOf(line) {
    sub(/^[^:]*: "/, "", line)
    sub(/",?$/, "", line)
    return withoutRoot(line)
}

# Reads each file once. Includes under a false #if count too, which can only cause a needless check.
function exists(path,    line, parts, result) {
    if (!(path in found)) {
        while ((result = (getline line < path)) > 0) {
            if (line ~ /^[ \t]*#[ \t]*include[ \t]*"/) {
                split(line, parts, "\"")
                includes[path] = includes[path] " " parts[2]
            }
        }
        close(path)
        found[path] = result == 0
    }
    return found[path]
}

function closure(path, source,    names, count, at, folder, result) {
    if ((source, path) in seen || !exists(path)) {
        return ""
    }
    seen[source, path] = 1
    folder = path
    sub(/[^\/]*$/, "", folder)
    count = split(includes[path], names, " ")
    for (at = 1; at <= count; at++) {
        result = result closure(exists(folder names[at]) ? folder names[at] : names[at], source)
    }
    return path " " result
}

$1 == "\"command\":" {
    command = valueOf($0)
}

$1 == "\"file\":" {
    source = substr(valueOf($0), 3)
    commands[source] = commands[source] " " command
}

END {
    for (source in commands) {
        if (source !~ /^build\// && exists(source)) {
            print source "\t" closure(source, source) "\t" commands[source]
        }
    }
}
