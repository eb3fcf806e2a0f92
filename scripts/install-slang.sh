#!/usr/bin/env bash
# Usage: scripts/install-slang.sh FOLDER
# Puts Slang 2026.12 there for the tests, from its makers' Python packages, and prints the path of
# slangc. Debian 12 has no Slang. One package has the command, and the other has its optimizer.
set -euo pipefail
folder=$(realpath -m "${1:?usage: $0 FOLDER}")

python3 -m venv "$folder"
"$folder/bin/pip" install -q --no-deps slangtorch==1.3.21 slangpy==0.43.1 >&2
packages=$("$folder/bin/python" -c 'import site; print(site.getsitepackages()[0])')
bin=$packages/slangtorch/bin
ln -sf "$packages/slangpy/libslang-glslang-2026.12.so" "$bin/libslang-glslang-2026.12.2.so"
chmod +x "$bin/slangc"
echo "$bin/slangc"
