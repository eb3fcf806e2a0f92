#!/usr/bin/env bash
# Regenerates the coefficients in numerics/math and numerics/fixed. Needs Debian's sollya and
# clang-format. If a bound cannot be certified, it fails and leaves that header as it was.
set -euo pipefail
cd "$(dirname "$0")/.."

generate() {
  local script=$1 header=$2 text
  text=$(sollya "$script")
  # Sollya goes on after a failure, and prints `error` for the value. Comments may hold that word.
  if grep -E '^[^/]*\<error\>' <<<"$text" >&2; then
    echo "$header is unchanged: add a term or narrow the interval in $script" >&2
    exit 1
  fi
  text=$("${CLANG_FORMAT:-clang-format}" --assume-filename="$header" <<<"$text")
  printf '%s\n' "$text" >"$header"
}

generate scripts/coefficients.sollya numerics/math/coefficients.h
generate scripts/fixed-coefficients.sollya numerics/fixed/coefficients.h
generate scripts/special-coefficients.sollya numerics/math/special_coefficients.h
generate scripts/fixed-special-coefficients.sollya numerics/fixed/special_coefficients.h
