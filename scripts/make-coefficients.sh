#!/usr/bin/env bash
# Regenerates numerics/math/coefficients.h. Needs Debian's sollya and clang-format. If a bound cannot
# be certified, it fails and leaves the header as it was.
set -euo pipefail
cd "$(dirname "$0")/.."
header=numerics/math/coefficients.h
text=$(sollya scripts/coefficients.sollya)
# Sollya goes on after a failure, and prints `error` for the value. Comments may hold that word.
if grep -E '^[^/]*\<error\>' <<<"$text" >&2; then
  echo "$header is unchanged: add a term or narrow the interval in scripts/coefficients.sollya" >&2
  exit 1
fi
text=$("${CLANG_FORMAT:-clang-format}" --assume-filename="$header" <<<"$text")
printf '%s\n' "$text" >"$header"
