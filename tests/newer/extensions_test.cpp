// Extensions that are newer than Debian 13's SPIRV-Tools. conda-forge's tools make the modules and
// judge the results, so these tests mean the same with every release that we build with.
#include <gmock/gmock.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <spirv/unified1/spirv.hpp11>

#include "spirv-fix-f64/fix.h"
#include "tests/support/oracle.h"
#include "tests/support/pipeline.h"
#include "tests/support/process.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Strings = std::vector<std::string>;

class Newer : public testing::Test {
 protected:
  void SetUp() override {
    if (!CondaPrefix()) GTEST_SKIP() << kNeedsConda;
  }

  static std::string Tool(const std::string& name) { return *CondaPrefix() / "bin" / name; }

  Spirv Load(const std::string& name, const Strings& flags = {}) const {
    const auto source = SourcePath("test_shaders/newer") / name;
    if (source.extension() == ".spv") return ReadSpirv(source);
    Strings command = {Tool("spirv-as"), "--target-env", "vulkan1.3", source, "-o", path_};
    if (source.extension() == ".comp") {
      command[0] = Tool("glslang");
      command.push_back("-I" + SourcePath("include").string());
    }
    command.insert(command.end(), flags.begin(), flags.end());
    RunOrThrow(command);
    return ReadSpirv(path_);
  }

  Spirv LongVectors(const Strings& flags) const {
    Spirv module = Load("long-vectors.comp", flags);
    for (size_t i = 5; i < module.size(); i += module[i] >> 16) {
      if ((module[i] & 0xFFFF) != static_cast<uint32_t>(spv::Op::OpExtInst)) continue;
      module[i + 4] = module[i + 4] == GLSLstd450Floor ? GLSLstd450Exp : GLSLstd450Pow;
    }
    return module;
  }

  std::string Errors(const Spirv& module) const {
    WriteSpirv(path_, module);
    return RunProcess({Tool("spirv-val"), "--target-env", "vulkan1.3", path_}).err;
  }

  std::string Text(const Spirv& module) const {
    WriteSpirv(path_, module);
    return RunOrThrow({Tool("spirv-dis"), path_});
  }

  // Valid, with nothing left to fix.
  Spirv Fixed(const Spirv& module, bool emulate, bool outline = false) const {
    Options options;
    options.emulate_f64 = emulate;
    options.outline = outline;
    const FixResult result = fix(module, options);
    if (!result.ok()) throw std::runtime_error(result.error);
    EXPECT_EQ(Errors(result.words), "");
    EXPECT_THAT(check(result.words).findings, IsEmpty());
    EXPECT_EQ(Text(result.words).find("Float64") == std::string::npos, emulate);
    return result.words;
  }

  static FixResult ToMetal(const Spirv& module) {
    Options options;
    options.emulate_f64 = true;
    options.msl.emplace();
    return fix(module, options);
  }

 private:
  TempFolder folder_;
  std::string path_ = folder_ / "module.spv";
};

TEST_F(Newer, EveryExtensionIsFixedAndEmulatedToAValidModule) {
  for (const char* name : {"cubecl_bf16.spv", "descriptor-heap.comp", "fma-khr.comp",
                           "heap-vectors.comp", "long-vector.spvasm", "small-floats.comp",
                           "untyped-exp.spvasm", "untyped-vectors.spvasm"}) {
    SCOPED_TRACE(name);
    const Spirv module = Load(name);
    EXPECT_THAT(Errors(module), HasSubstr("16 or 32-bit"));
    EXPECT_THAT(check(module).findings, Not(IsEmpty()));
    Fixed(module, /*emulate=*/false);
    Fixed(module, /*emulate=*/false, /*outline=*/true);
    Fixed(module, /*emulate=*/true);
  }
}

TEST_F(Newer, AValidModuleWithUntypedPointersIsAccepted) {
  const Spirv module = Load("untyped-legal.spvasm");
  EXPECT_EQ(check(module).error, "");
  EXPECT_EQ(Errors(fix(module).words), "");
  Options options;
  options.only_illegal = true;
  EXPECT_EQ(fix(module, options).words, module);
}

TEST_F(Newer, VectorsAndMatricesBehindUntypedPointersKeepTheirLayout) {
  const Spirv module = Load("untyped-vectors.spvasm");
  const Spirv typed = CompileGlsl(R"(#version 450
    layout(binding = 0) uniform In { uint a; };
    layout(binding = 1) buffer Out { uint b; };
    void main() { b = a; })");
  // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_UNTYPED_POINTERS_FEATURES_KHR
  const Device device(DriversWithDoubles().back(), {{"VK_KHR_shader_untyped_pointers",
                                                     static_cast<VkStructureType>(1000387000)}});
  for (const bool emulate : {false, true}) {
    const Buffer in(device, std::vector{0.0, 1.0, -2.0, 0.25, 11.0, 12.0, 21.0, 22.0});
    const Buffer out(device, 12 * sizeof(double));
    ComputePipeline(device, {.code = Fixed(module, emulate), .same_interface = typed})
        .Run({.buffers = Bind(in, out)});
    const std::vector<double> results = out.Read<double>();
    EXPECT_LT(Truth("Exp", {1}).ErrorOf(results[1]), 1);
    EXPECT_LT(Truth("Exp", {-2}).ErrorOf(results[2]), 1);
    // Lavapipe 26 itself reads the column of a row-major matrix as if it were a row.
    EXPECT_TRUE(results[5] == 22 || !emulate) << results[5];
    using testing::_;
    EXPECT_THAT(results, ElementsAre(1, _, _, 0.25, 12, _, 21, 3, 0, 1, -2, 0));
  }
}

TEST_F(Newer, EmulatedOpFmaIsFusedAndNeedsNoExtension) {
  const Spirv emulated = Fixed(Load("fma-khr.comp"), /*emulate=*/true);
  EXPECT_THAT(Text(emulated), Not(HasSubstr("SPV_KHR_fma")));
  // Split, x x + x would be off by more than exp's error hides.
  const double x = 0x1.76543210fedcbp+4;
  const Device& device = Open(SwiftShader());
  const Buffer buffer(device, std::vector{x});
  ComputePipeline(device, {emulated}).Run({.buffers = Bind(buffer)});
  EXPECT_LT(Truth("Exp", {std::fma(x, x, x)}).ErrorOf(buffer.Read<double>()[0]), 1);
  EXPECT_THAT(ToMetal(Load("fma-khr.comp")).msl, HasSubstr("kernel void"));
}

void ExpectExpAndPow(const Driver& driver, const Spirv& module, size_t length) {
  std::vector<double> inputs;
  while (inputs.size() < length) inputs.push_back(0.3 + 0.7 * static_cast<double>(inputs.size()));
  const std::vector<double> results = RunCompute<double>(driver, module, inputs, 2 * length);
  for (size_t i = 0; i < length; ++i) {
    const double x = inputs[i];
    EXPECT_LT(Truth("Exp", {x}).ErrorOf(results[2 * i]), 1) << i;
    EXPECT_LT(Truth("Pow", {x, x * 0.5 + x}).ErrorOf(results[2 * i + 1]), 1) << i;
  }
}

TEST_F(Newer, EmulatedLongVectorsAreArraysAndRunAnywhere) {
  for (const size_t length : {1, 5}) {
    const Spirv module = LongVectors({"-DN=" + std::to_string(length)});
    const Spirv emulated = Fixed(module, /*emulate=*/true);
    EXPECT_THAT(Text(emulated), Not(HasSubstr("SPV_EXT_long_vector")));
    ExpectExpAndPow(Lavapipe(), emulated, length);
    EXPECT_THAT(ToMetal(module).msl, HasSubstr("kernel void"));
  }
}

// No driver at hand has long vectors. With a length of 4 the same words are an ordinary vector.
Spirv WithOrdinaryVectors(const Spirv& module) {
  Spirv plain(module.begin(), module.begin() + 5);
  for (auto word = module.begin() + 5; word != module.end(); word += *word >> 16) {
    Spirv instruction(word, word + (*word >> 16));
    const uint32_t opcode = *word & 0xFFFF;
    const bool is_extension = opcode == 10 || (opcode == 17 && instruction[1] == 5425);
    if (opcode == 5288) instruction = {4 << 16 | 23, instruction[1], instruction[2], 4};
    if (!is_extension) plain.insert(plain.end(), instruction.begin(), instruction.end());
  }
  return plain;
}

TEST_F(Newer, LongVectorsOfAnyLengthAreFixedByALoop) {
  const Spirv specialized = LongVectors({"-DN=4", "-DSPECIALIZED"});
  ExpectExpAndPow(DriversWithDoubles().back(),
                  WithOrdinaryVectors(Fixed(specialized, /*emulate=*/false)), 4);
  EXPECT_THAT(ToMetal(specialized).error, HasSubstr("--freeze-spec-const"));
  const auto growth_with = [&](const char* length) {
    const Spirv module = LongVectors({length});
    return Fixed(module, /*emulate=*/false).size() - module.size();
  };
  EXPECT_EQ(growth_with("-DN=1000"), growth_with("-DN=100"));
}

// No driver at hand has these types, but the float that goes to the conversion can be seen.
TEST_F(Newer, EmulationRoundsToBfloat16Once) {
  const TempFolder folder;
  WriteFile(folder / "round.spvasm", R"(
    OpCapability Shader
    OpCapability Float64
    OpCapability BFloat16TypeKHR
    OpExtension "SPV_KHR_bfloat16"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %double = OpTypeFloat 64
    %bfloat = OpTypeFloat 16 BFloat16KHR
    %past_half = OpConstant %double 0x1.0100000000001p+0
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %rounded = OpFConvert %bfloat %past_half
    OpReturn
    OpFunctionEnd)");
  // The nearest float is a tie for bfloat16, which would then round down.
  const uint32_t odd_float = std::bit_cast<uint32_t>(0x1.010002p+0F);
  EXPECT_THAT(Text(Fixed(Load(folder / "round.spvasm"), /*emulate=*/true)),
              HasSubstr("OpBitcast %float %uint_" + std::to_string(odd_float)));
}

TEST_F(Newer, MetalRefusesByNameWhatItCannotHave) {
  // An older build names the extension instead.
  const std::pair<const char*, const char*> cases[] = {
      {"descriptor-heap.comp", "descriptor.heap"},
      {"untyped-exp.spvasm", "untyped pointers"},
      {"small-floats.comp", "8-bit floats|SPV_.*float"}};
  for (const auto& [name, cause] : cases) {
    EXPECT_THAT(ToMetal(Load(name)).error, testing::ContainsRegex(cause)) << name;
  }
}

}  // namespace
}  // namespace spirv_fix_f64::test
