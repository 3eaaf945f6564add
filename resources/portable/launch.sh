#!/bin/sh
# Starts the portable feedgauge. You may link to this file from a folder in your PATH.
own=$(dirname "$(dirname "$(readlink -f "$0")")")/libexec/feedgauge
export FONTCONFIG_FILE="${FONTCONFIG_FILE:-$own/fonts.conf}"

# The system's own C library is best where it is new enough: its plug-ins for users and hosts (sssd, LDAP) are made for it.
libc=$(getconf GNU_LIBC_VERSION 2>/dev/null)
case $libc in
    'glibc 2.3'[6-9]* | 'glibc 2.'[4-9][0-9]* | 'glibc '[3-9]*) exec "$own/feedgauge" "$@" ;;
esac

# The loader lies beside the agents, since feedgauge looks for those beside the program that is running.
export GCONV_PATH="$own/glibc/gconv"
exec "$own/feedgauge-ld" --library-path "$own/glibc" "$own/feedgauge" "$@"
