#!/usr/bin/env bash
# Regenerates numerics/math/coefficients.h. Needs Debian's sollya and clang-format.
set -euo pipefail
cd "$(dirname "$0")/.."
header=numerics/math/coefficients.h
text=$(sollya scripts/coefficients.sollya)
"${CLANG_FORMAT:-clang-format}" --assume-filename="$header" <<<"$text" >"$header"
