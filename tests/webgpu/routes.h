// The ways in which the output of --device webgpu reaches a driver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/emulate/emulation.h"
#include "tests/metal/job.h"

namespace spirv_fix_f64::test {

// Throws unless the result is valid, and has neither doubles nor 64-bit integers.
Spirv ForWebGpu(const Spirv& module, Options options = {});

// As it is; as GLSL from SPIRV-Cross; and as WGSL from naga, which must also write MSL and HLSL.
class Route : public testing::TestWithParam<std::string> {
 public:
  static Spirv Translate(const Spirv& for_webgpu);
  // On SwiftShader.
  static std::vector<Bytes> Run(const Spirv& module, const Job& job, const Options& options = {});

 protected:
  void SetUp() override;
};

struct NagaOutput {
  // Empty if naga took the module.
  std::string error;
  std::string wgsl;
  Spirv from_wgsl;
};

// Needs the program in tests/webgpu/naga, which is optional unless CI=true.
class Naga : public testing::Test {
 public:
  static NagaOutput Through(const Spirv& module, bool allow_f64 = false);

 protected:
  void SetUp() override;
};

std::string GlslOf(const Spirv& module);

}  // namespace spirv_fix_f64::test
