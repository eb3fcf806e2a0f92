#!/usr/bin/env bash
# Usage: scripts/test.sh [CTEST OPTION...]
# Builds and runs the tests, after scripts/setup.sh if that has not been run.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -e build/CTestTestfile.cmake ] || scripts/setup.sh
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
