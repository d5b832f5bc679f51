#!/bin/sh
# usage: write-twin.sh TARGET OPTION...
# Has udop-cc write the CUDA twin of an OFFLOAD kernel. A machine without udop-cc builds the twin that came with this folder.
set -eu
target=$1
shift
writer=${UDOP_TWIN_WRITER:-udop-cc} # udopc names its own.
if command -v "$writer" >/dev/null || [ ! -s "$target" ]; then
    exec "$writer" "$@" -o "$target"
fi
echo "udop-cc is not on the PATH, so $target stays as it is, without any edits to its kernel." >&2
touch "$target"
