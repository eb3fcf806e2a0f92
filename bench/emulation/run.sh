#!/usr/bin/env bash
# Usage: bench/emulation/run.sh [bench-emulation's arguments]
# Fetches Mesa's float64.glsl into build/, unless it is there, and runs the benchmark beside it.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$root/build/mesa
if [ ! -f "$folder/float64.glsl" ]; then
  "$root/scripts/download-debian-source.sh" "$folder" mesa >&2
  tar -xf "$folder"/mesa_*.orig.tar.xz -C "$folder" --strip-components=4 --wildcards \
    '*/src/compiler/glsl/float64.glsl'
fi
exec "$root/build/bin/bench-emulation" --mesa "$folder/float64.glsl" "$@"
