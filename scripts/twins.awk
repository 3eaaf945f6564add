# awk -f twins.awk HEADER...
# Two types of one name link without a word, and the linker then destroys one as the other.

FNR == 1 { space = "" }

/^namespace [A-Za-z:]+ \{/ { space = $2 }

/^(struct|class|enum class) [A-Za-z0-9]+( final)?( : .*)? \{/ {
    type = space "::" ($1 == "enum" ? $3 : $2)
    if (type in home) {
        print FILENAME ":" FNR ": " type " is also defined in " home[type] ". Rename one." > "/dev/stderr"
        status = 1
    }
    home[type] = FILENAME
}

END { exit status }
