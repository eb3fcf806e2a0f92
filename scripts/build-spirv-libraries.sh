#!/usr/bin/env bash
# Fetches SPIRV-Headers, SPIRV-Tools and SPIRV-Cross and builds them once, in a cache that outlives
# build folders. Prints the cache folder, which CMake takes as SPIRV_FIX_F64_DEPS_DIR. No system
# setting changes.
set -euo pipefail

tested_tag() {
  sed -n "s/^set(tested_$1 \(.*\))$/\1/p" "$(dirname "$0")/../cmake/Dependencies.cmake"
}

# Debian 13's source packages are older, but need no way out to GitHub.
if grep -qx ID=debian /etc/os-release; then
  fetch=fetch_with_apt release=vulkan-sdk-1.4.309.0
else
  fetch=fetch_with_git release=$(tested_tag SPIRV-Tools)
fi
cache=${XDG_CACHE_HOME:-$HOME/.cache}/spirv-fix-f64/$release

fetch_with_apt() {
  "$(dirname "$0")/unpack-debian-source.sh" "$cache" \
    spirv-headers=64ea06bf123c5c063a6be01dd45adec6a30cc0862000781ca18f9104693b722c \
    spirv-tools=6895160d5a842552eda6412440747cbadddd47005957bc43bb03926162686777 \
    spirv-cross=7c9ffa18f4c860189d0381dbc39d1ab0d77cf0c7b537e6d8b9c49c8ed57b7e43
}

fetch_with_git() {
  local name
  for name in SPIRV-Headers SPIRV-Tools SPIRV-Cross; do
    rm -rf "${cache:?}/${name,,}"
    git -c advice.detachedHead=false clone --depth 1 --branch "$(tested_tag $name)" \
      "https://github.com/KhronosGroup/$name.git" "$cache/${name,,}"
  done
}

build() {
  local package=$1
  shift
  cmake -S "$cache/$package" -B "$cache/$package-build" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG -ffunction-sections -fdata-sections" \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_CXX_VISIBILITY_PRESET=hidden \
    -DCMAKE_INSTALL_PREFIX="$cache/prefix" -DCMAKE_INSTALL_LIBDIR=lib "$@"
  cmake --build "$cache/$package-build" --target install --parallel "$(nproc)"
}

if [ ! -e "$cache/complete" ]; then
  {
    "$fetch"
    build spirv-tools -DSPIRV-Headers_SOURCE_DIR="$cache/spirv-headers" -DSPIRV_SKIP_TESTS=ON \
      -DSPIRV_SKIP_EXECUTABLES=OFF -DSPIRV_WERROR=OFF -DSPIRV_ALLOW_TIMERS=OFF
    build spirv-cross -DSPIRV_CROSS_CLI=OFF -DSPIRV_CROSS_ENABLE_TESTS=OFF \
      -DSPIRV_CROSS_ENABLE_HLSL=OFF -DSPIRV_CROSS_ENABLE_CPP=OFF -DSPIRV_CROSS_ENABLE_REFLECT=OFF \
      -DSPIRV_CROSS_ENABLE_C_API=OFF -DSPIRV_CROSS_ENABLE_UTIL=OFF
    touch "$cache/complete"
  } >&2
fi
echo "$cache"
