#!/usr/bin/env bash
# Usage: scripts/test.sh [CTEST OPTION...]
# Builds and runs the tests, after scripts/setup.sh if that has not been run.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -e build/CTestTestfile.cmake ] || scripts/setup.sh
cmake --build build --parallel "$(nproc)"

log=build/Testing/Temporary/LastTest.log
rm -f "$log"
status=0
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@" || status=$?

# CTest says "Passed" of a suite that skipped some of its tests, so list those under their reasons.
# GoogleTest prints "FILE:LINE: Skipped", then the reason, then "[  SKIPPED ] NAME (0 ms)".
[ ! -e "$log" ] || awk '
  /^\[ RUN      \]/ { name = $4; reason = ""; reading = 0; next }
  /: Skipped$/ { reason = ""; reading = 1; next }
  /^\[  SKIPPED \].* ms\)$/ { skipped[reason] = skipped[reason] "  " name "\n"; reading = 0 }
  reading && NF { reason = reason $0 "\n" }
  END { for (reason in skipped) printf "\nSkipped:\n%sReason: %s", skipped[reason], reason }
' "$log"
exit "$status"
