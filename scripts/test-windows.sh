#!/usr/bin/env bash
# Usage: scripts/test-windows.sh [CMAKE OPTION...]
# On Debian, after scripts/setup.sh: installs MinGW and Wine, builds for Windows in build-windows,
# and tests that build under Wine. See docs/windows.md.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -e build/CTestTestfile.cmake ] || scripts/setup.sh
scripts/install-packages.sh g++-mingw-w64-x86-64-posix googletest wine wine64 xauth xvfb

spirv=$(scripts/build-spirv-libraries.sh)
sources=${spirv%/*}/windows-sources
if [ ! -e "$sources/complete" ]; then
  scripts/unpack-debian-source.sh "$sources" \
    cli11=0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292 \
    vulkan-loader=6e37284e5c8ef5f06cef273cc207f0b31cb3b63c1ea2875639e843b01da4e6d7
  # Debian leaves the loader's generated code out.
  mkdir -p "$sources/vulkan-loader/loader/generated"
  python3 "$sources/vulkan-loader/scripts/generate_source.py" \
    "$sources/vulkan-loader/vulkan-headers/registry"
  touch "$sources/complete"
fi

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
cmake -B build-windows -G Ninja --toolchain cmake/mingw-w64.cmake \
  -DCMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG" -DCMAKE_C_FLAGS_RELEASE="-O0 -DNDEBUG" \
  -DSPIRV_FIX_F64_BUILD_TESTS=ON -DSPIRV_FIX_F64_WERROR=ON \
  -DFETCHCONTENT_SOURCE_DIR_SPIRV-HEADERS="$spirv/spirv-headers" \
  -DFETCHCONTENT_SOURCE_DIR_SPIRV-TOOLS="$spirv/spirv-tools" \
  -DFETCHCONTENT_SOURCE_DIR_SPIRV-CROSS="$spirv/spirv-cross" \
  -DFETCHCONTENT_SOURCE_DIR_CLI11="$sources/cli11" \
  -DFETCHCONTENT_SOURCE_DIR_VULKAN-HEADERS="$sources/vulkan-loader/vulkan-headers" \
  -DSPIRV_FIX_F64_LOADER_SOURCE_DIR="$sources/vulkan-loader" "$@"
cmake --build build-windows
cmake --build build --target cli_test wine_test

run_tests() {
  # One server for all the tests, since each start takes seconds.
  mkdir -p "$WINEPREFIX"
  wineserver --persistent
  trap 'wineserver --kill; wineserver --wait' EXIT
  wineboot
  local status=0
  WINEPATH=$PWD/build-windows/bin wine build-windows/test-bin/c_api_test.exe || status=1
  SPIRV_FIX_F64_TEST_TOOL="wine $PWD/build-windows/bin/spirv-fix-f64.exe" \
    build/bin/cli_test --gtest_filter='Cli.*' || status=1
  build/bin/wine_test || status=1
  return "$status"
}

export WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine's Vulkan needs an X server.
xvfb-run --auto-servernum bash -ec "$(declare -f run_tests); run_tests"
