#!/usr/bin/env bash
# Usage: examples/web/build.sh FOLDER
# Writes the page there, with its shaders as plain WGSL. Needs the command wgsl-f64 (docs/rust.md).
set -euo pipefail
out=${1:?give the folder to write}
here=$(dirname "$0")

mkdir -p "$out"
cp "$here"/*.html "$here"/*.js "$out"
for shader in "$here/mandelbrot.wgsl" "$here/../kepler/kepler.wgsl"; do
  wgsl-f64 "$shader" -o "$out/plain-$(basename "$shader")"
done
