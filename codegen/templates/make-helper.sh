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
    sed -e '0,/:/{/:/!d;s/^[^:]*://}' -e 's/\\$//' -e 's/\$\$/$/g' \
        -e 's/\\\([^[:blank:]#]\)/\\\\\1/g' -e "s/['\"]/\\\\&/g" "$1" |
        xargs sh -c 'find -L "$@" -prune -newer "$0" 2>&1' "$2" | grep -q .
}

# Prints a file that has changed since udopc made the plain copy that is compiled in its place.
edited() {
    [ -d adapters/originals ] || return 0
    # shellcheck disable=SC2016
    find adapters/originals -type f -exec sh -c \
        'file=${0#adapters/originals}; [ ! -e "$file" ] || cmp -s "$0" "$file" || printf "%s\n" "$file"' {} \; | head -n 1
}

# Fails in a folder whose path nvcc would have the shell run.
check_for_nvcc() {
    case $(pwd -P) in
        *\`* | *\$[\(\{\[]* | *\\\"*)
            echo "error: nvcc would take part of this folder's path for a command: move the folder, or build with udopc" >&2
            return 1
            ;;
    esac
}

# Prints two lines: the MPI that a compiler wrapper ($1) belongs to, and the mpirun that came with it.
mpi() {
    wrapper=$(command -v "$1") || return
    case $("$wrapper" --showme:version 2>&1) in
        *'Open MPI '*) "$wrapper" --showme:version 2>&1 | sed -n 's/.*\(Open MPI [0-9]*\).*/\1/p' ;;
        *) if "$wrapper" -v 2>&1 | grep -q 'for MPICH'; then echo MPICH; else echo; fi ;;
    esac
    # Where several are installed, only the last link's name tells: mpicxx, to mpic++.openmpi, to opal_wrapper.
    mpirun=
    while :; do
        folder=$(cd "$(dirname -- "$wrapper")" && pwd -P)
        for name in mpiexec mpirun; do
            name=$(basename -- "$wrapper" | sed -n -E "s/^mpi(cxx|c\+\+|CC)/$name/p")
            if [ -n "$name" ] && [ -x "$folder/$name" ]; then mpirun=$folder/$name; fi
        done
        target=$(readlink -- "$wrapper") || break
        case $target in
            /*) wrapper=$target ;;
            *) wrapper=$folder/$target ;;
        esac
    done
    printf '%s\n' "$mpirun"
}

# Prints the targets that must be made again, given the MPI compiler wrapper ($1).
stale() {
    [ "$(machine)" = "$(cat build/machine 2>/dev/null)" ] || echo build/machine
    if [ -f build/mpi ] && now=$(mpi "$1") && [ "$now" != "$(cat build/mpi)" ]; then echo build/mpi_transport.o; fi
    for list in build/*.d build/*/*.d; do
        case $list in
            build/*/*) object=${list%/*}.o ;;
            *) object=${list%.d}.o ;;
        esac
        if [ -f "$list" ] && [ -f "$object" ] && changed "$list" "$object"; then echo "$object"; fi
    done
}

case $1 in
    check-for-nvcc) check_for_nvcc ;;
    edited) edited ;;
    machine) machine ;;
    locate) locate "$2" ;;
    note-mpi) mpi "$2" >build/mpi ;;
    stale) stale "$2" ;;
esac
