#!/usr/bin/env bash
# Usage: scripts/setup.sh [CMAKE OPTION...]
# On Debian or Ubuntu: installs what is missing, builds build/bin/spirv-fix-f64, then fixes an
# example and runs it on lavapipe.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
  build-essential ca-certificates cmake git libcli11-dev libvulkan-dev ninja-build python3
  # For the examples, tests and benchmarks.
  clang file glslang-tools libgmock-dev libgtest-dev libmpfr-dev nlohmann-json3-dev mesa-vulkan-drivers pkg-config
  vulkan-validationlayers
)
# Holds SwiftShader, for which Ubuntu has no package.
if grep -qx ID=debian /etc/os-release; then packages+=(chromium-common); fi
scripts/install-packages.sh "${packages[@]}"

libraries=$(scripts/build-spirv-libraries.sh)
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
cmake -B build -DSPIRV_FIX_F64_BUILD_TESTS=ON -DSPIRV_FIX_F64_DEPS_DIR="$libraries" "$@"
cmake --build build --parallel "$(nproc)" --target spirv_fix_f64_product five-values
examples/five-values/run.sh build
