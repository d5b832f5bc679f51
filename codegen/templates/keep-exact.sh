#!/bin/sh
# Takes the command that has just compiled a kernel, with its object last, and repeats it if that holds fused
# multiply-adds. gcc fuses complex products whatever -ffp-contract says, and no flag takes the instructions for that
# out of AVX-512 but one that narrows all vectors.
for object; do :; done
if listing=$(objdump -d "$object") && ! printf '%s\n' "$listing" | grep -q 'vf.*%zmm'; then exit 0; fi
exec "$@" -w -mprefer-vector-width=256
