#!/bin/sh
# Does for the Makefile what involves users' paths, which make cannot hold in targets or prerequisites.

# Prints what must be the same for built files to be of use.
machine() {
    uname -m
    grep -s '^PRETTY_NAME' /etc/os-release
    grep -s -m 1 -E '^(flags|Features)' /proc/cpuinfo | cksum
}

# Prints the path if it exists, else that of its copy.
locate() {
    if [ ! -e "$1" ] && [ -e "sources$1" ]; then printf 'sources%s' "$1"; else printf '%s' "$1"; fi
}

# Succeeds if one of the files in a compiler's dependency list ($1) is gone, or newer than the object ($2).
changed() {
    # shellcheck disable=SC2016
    sed -e '0,/:/{/:/!d;s/^[^:]*://}' -e 's/\\$//' -e 's/\$\$/$/g' -e "s/['\"]/\\\\&/g" "$1" |
        xargs sh -c 'find -L "$@" -prune -newer "$0" 2>&1' "$2" | grep -q .
}

# Prints the targets that must be made again.
stale() {
    [ "$(machine)" = "$(cat build/machine 2>/dev/null)" ] || echo build/machine
    for list in build/*.d build/*/*.d; do
        case $list in
            build/*/*) object=${list%/*}.o ;;
            *) object=${list%.d}.o ;;
        esac
        if [ -f "$list" ] && [ -f "$object" ] && changed "$list" "$object"; then echo "$object"; fi
    done
}

case $1 in
    machine) machine ;;
    locate) locate "$2" ;;
    stale) stale ;;
esac
