#!/bin/sh
# Runs the application. See `launch.sh --help`.
folder=$(dirname -- "$(readlink -f -- "$0")")
if [ -e "$folder/.udop-incomplete" ]; then
    printf 'launch.sh: error: udopc has not finished writing %s: run it again\n' "$folder" >&2
    exit 1
fi
if [ ! -x "$folder/bin/control" ]; then
    printf 'launch.sh: error: the application is not built: run make in %s\n' "$folder" >&2
    exit 1
fi
exec "$folder/bin/control" "$@"
