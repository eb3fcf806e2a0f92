#!/usr/bin/env bash
# Usage: examples/five-values/run.sh BUILD_FOLDER
# Compiles values.comp, fixes it and runs it.
set -euo pipefail
build=$1
example=$(dirname "$0")

set -x
glslangValidator -V --quiet -I"$example/../../include" "$example/values.comp" -o "$build/values.spv"
"$build/bin/spirv-fix-f64" "$build/values.spv" -o "$build/values-fixed.spv"
"$build/bin/five-values" "$build/values-fixed.spv"
