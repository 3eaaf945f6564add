# awk -f layers.awk CMakeLists.txt SOURCE...
# The linker cannot see a header that is included from the wrong layer, so this does. The layers are those of
# feedgauge_layer(); each may include itself, what it USES, and what those use.

function declare(call,    words, count, at, name, using, other) {
    gsub(/[()]/, " ", call)
    count = split(call, words, " ")
    name = words[2]
    folder[name] = words[3] "/"
    allowed[name, name] = 1
    for (at = 4; at <= count; at++) {
        if (words[at] ~ /^(USES|QT|PUBLIC|PRIVATE)$/) {
            using = words[at] == "USES"
        } else if (using) {
            # Layers are declared from the bottom up, so what this one uses is already complete.
            for (other in folder) {
                if ((words[at], other) in allowed) {
                    allowed[name, other] = 1
                }
            }
        }
    }
}

function layerOf(path,    name) {
    for (name in folder) {
        if (index(path, folder[name]) == 1) {
            return name
        }
    }
    return ""
}

function complain(message) {
    print FILENAME ":" FNR ": " message > "/dev/stderr"
    status = 1
}

FILENAME == ARGV[1] {
    sub(/#.*/, "")
    if (call != "" || $0 ~ /^[ \t]*feedgauge_layer\(/) {
        call = call " " $0
    }
    if (call ~ /\)/) {
        declare(call)
        call = ""
    }
    next
}

FNR == 1 {
    own = layerOf(FILENAME)
    if (own == "" && FILENAME !~ /^(tests\/|cmake\/|app\/[^\/]*$)/) {
        complain("this file is in no layer. Move it into one, or declare its folder in CMakeLists.txt.")
    }
}

/^[ \t]*#[ \t]*include[ \t]*["<]/ && FILENAME !~ /^tests\// {
    split($0, parts, /["<>]/)
    header = parts[2]
    other = layerOf(header)
    if (header ~ /^(Q[A-Zt]|q[a-z_]*\.h$)/ && FILENAME !~ /^(app|plots)\//) {
        complain(header " is Qt, which only app/, plots/ and tests/ may include. Use the standard library here.")
    } else if (header ~ /(^|\/)\.\.?\//) {
        complain(header " is a relative path. Write it from the top of the checkout.")
    } else if (header ~ /^tests\//) {
        complain(header " belongs to the tests. Move what is needed into a layer.")
    } else if (own != "" && other != "" && !((own, other) in allowed)) {
        complain("the layer " own " may not include " header ", of " other ". Move the code, or change its USES.")
    }
}

END {
    exit status
}
