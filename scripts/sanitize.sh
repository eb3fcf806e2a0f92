#!/usr/bin/env bash
# Usage: sanitize.sh threads
#        sanitize.sh fuzz SECONDS [FOLDER_OF_MODULES...]
# Tests the C API under ThreadSanitizer, or fuzzes it under ASan and UBSan. Only this project's code
# is instrumented. Needs clang with its sanitizers; set CXX to choose one.
set -euo pipefail
cd "$(dirname "$0")/.."

build() {
  local folder=$1 target=$2 flags=$3
  CXX=${CXX:-clang++} cmake -B "$folder" -G Ninja -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only $flags" -DSPIRV_FIX_F64_BUILD_TESTS=ON \
    -DSPIRV_FIX_F64_DEPS_DIR="$(scripts/build-spirv-libraries.sh)" >/dev/null
  cmake --build "$folder" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

case "${1:-}" in
  threads)
    build build-threads threads_test -fsanitize=thread
    TSAN_OPTIONS=halt_on_error=1 build-threads/bin/threads_test
    ;;
  fuzz)
    build build-fuzz fuzzer \
      "-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all"
    mkdir -p build-fuzz/corpus
    cp test_shaders/*/*.spv build-fuzz/corpus
    for seed in tests/fuzz/seeds/*; do
      for debug in -g0 -gV; do
        glslangValidator --quiet --target-env vulkan1.2 -Iinclude "$debug" "$seed" \
          -o "build-fuzz/corpus/${seed##*/}$debug.spv"
      done
    done
    build-fuzz/bin/fuzzer -verbosity=0 -print_final_stats=1 -max_total_time="$2" -max_len=16384 -timeout=20 \
      -artifact_prefix=build-fuzz/ build-fuzz/corpus "${@:3}"
    ;;
  *)
    sed -n '2,5s/^# //p' scripts/sanitize.sh >&2
    exit 2
    ;;
esac
