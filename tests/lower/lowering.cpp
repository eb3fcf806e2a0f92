#include "tests/lower/lowering.h"

#include <cctype>
#include <cfloat>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>

#include "numerics/catalogue.h"
#include "tests/support/pipeline.h"

namespace spirv_fix_f64::test {
namespace {

constexpr size_t kGroupSize = 64;

}  // namespace

Spirv Lower(const Spirv& module, const LowerOptions& options) {
  std::string messages;
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer(
      [&](auto, auto, const auto&, const char* text) { messages += text; });
  optimizer.RegisterPass(CreateLowerF64MathPass(options));
  spvtools::OptimizerOptions optimizer_options;
  optimizer_options.set_run_validator(false);
  Spirv lowered;
  if (!optimizer.Run(module.data(), module.size(), &lowered, optimizer_options)) {
    throw std::runtime_error(messages);
  }
  const std::string errors = ValidationErrors(lowered);
  if (!errors.empty()) throw std::logic_error(errors);
  return lowered;
}

std::string GlslPreamble() {
  return "#version 460\n"
         "#extension GL_GOOGLE_include_directive : require\n"
         "#include \"spirv-fix-f64/math.glsl\"\n";
}

std::string GlslCall(std::string_view function) {
  if (function == "Atan2") return "atan(x, y)";
  std::string name(function);
  name[0] = static_cast<char>(std::tolower(name[0]));
  const auto* row = std::ranges::find(kCatalogue, function, &CatalogueRow::name);
  return name + (row != kCatalogue.end() && row->arity == 2 ? "(x, y)" : "(x)");
}

Spirv GlslKernel(const std::string& statements, const std::string& declarations) {
  return CompileGlsl(GlslPreamble() + declarations + R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer In { dvec2 inputs[]; };
    layout(binding = 1) buffer Out { double outputs[]; };
    void main() {
      uint index = gl_GlobalInvocationID.x;
      double x = inputs[index].x, y = inputs[index].y, result;
    )" + statements + "outputs[index] = result; }");
}

Spirv AssemblyKernel::Assembled() const {
  const bool has_storage_buffers = minor_version >= 3;
  const std::string storage = has_storage_buffers ? "StorageBuffer" : "Uniform";
  const std::string text = "OpCapability Shader\nOpCapability Float64\n" + capabilities + R"(
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical )" +
                           memory_model + R"(
    OpEntryPoint GLCompute %main "kernel" %id )" +
                           (minor_version >= 4 ? "%in %out\n" : "\n") + modes + R"(
    OpExecutionMode %main LocalSize 64 1 1
    )" + debug + R"(
    OpDecorate %id BuiltIn GlobalInvocationId
    OpDecorate %array ArrayStride 8
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %block )" + (has_storage_buffers ? "Block" : "BufferBlock") +
                           R"(
    OpDecorate %in DescriptorSet 0
    OpDecorate %in Binding 0
    OpDecorate %out DescriptorSet 0
    OpDecorate %out Binding 1
    )" + decorations + R"(
    %void = OpTypeVoid
    %main_type = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %uint3 = OpTypeVector %uint 3
    %double = OpTypeFloat 64
    %array = OpTypeRuntimeArray %double
    %block = OpTypeStruct %array
    %block_pointer = OpTypePointer )" +
                           storage + R"( %block
    %pointer = OpTypePointer )" +
                           storage + R"( %double
    %id_pointer = OpTypePointer Input %uint3
    %0u = OpConstant %uint 0
    %1u = OpConstant %uint 1
    %id = OpVariable %id_pointer Input
    %in = OpVariable %block_pointer )" +
                           storage + R"(
    %out = OpVariable %block_pointer )" +
                           storage + "\n" + declarations + R"(
    %main = OpFunction %void None %main_type
    %entry = OpLabel
    %ids = OpLoad %uint3 %id
    %index = OpCompositeExtract %uint %ids 0
    %x_index = OpIAdd %uint %index %index
    %y_index = OpIAdd %uint %x_index %1u
    %x_pointer = OpAccessChain %pointer %in %0u %x_index
    %y_pointer = OpAccessChain %pointer %in %0u %y_index
    %x = OpLoad %double %x_pointer
    %y = OpLoad %double %y_pointer
    )" + body + R"(
    %result_pointer = OpAccessChain %pointer %out %0u %index
    OpStore %result_pointer %result
    OpReturn
    OpFunctionEnd
    )" + functions;
  return Assemble(text, "spv1." + std::to_string(minor_version));
}

std::vector<double> RunKernel(const Driver& driver, const Spirv& kernel,
                              std::vector<Input> inputs) {
  const size_t count = inputs.size();
  const size_t groups = (count + kGroupSize - 1) / kGroupSize;
  inputs.resize(groups * kGroupSize);
  auto results = RunCompute<double>(driver, kernel, inputs, inputs.size(), groups);
  results.resize(count);
  return results;
}

void ExpectUnderOneUlp(const Driver& driver, const Spirv& lowered, std::string_view function,
                       const std::vector<Input>& inputs) {
  const WorstCase worst = FindWorstCase(function, inputs, RunKernel(driver, lowered, inputs));
  EXPECT_LT(worst.ulp, 1) << function << " on " << driver << ": " << worst.Describe();
}

size_t CountOf(const Spirv& module, std::string_view text) {
  const std::string assembly = Disassemble(module);
  size_t count = 0;
  for (size_t at = 0; (at = assembly.find(text, at)) != std::string::npos; ++at) ++count;
  return count;
}

size_t UsualPathLength(const Spirv& module) {
  std::vector<std::vector<std::string>> lines;
  // Where each function and label stands.
  std::map<std::string, size_t> places;
  size_t first_function = 0;
  std::istringstream text(Disassemble(module));
  for (std::string line; std::getline(text, line);) {
    std::istringstream stream(line);
    const auto& words = lines.emplace_back(std::istream_iterator<std::string>(stream),
                                           std::istream_iterator<std::string>());
    if (words.size() < 3 || words[1] != "=") continue;
    places[words[0]] = lines.size();
    if (words[2] == "OpFunction" && first_function == 0) first_function = lines.size();
  }
  size_t count = 0;
  for (std::vector<size_t> stack = {first_function}; !stack.empty();) {
    const std::vector<std::string>& words = lines[stack.back()++];
    const auto has = [&](const char* word) { return std::ranges::count(words, word) != 0; };
    if (has("Fma") || has("OpFAdd") || has("OpFSub") || has("OpFMul")) ++count;
    if (has("OpBranch") || has("OpBranchConditional")) stack.back() = places.at(words.back());
    if (has("OpFunctionCall")) stack.push_back(places.at(words[4]));
    if (has("OpReturn") || has("OpReturnValue")) stack.pop_back();
  }
  return count;
}

bool SplitsFma(const Driver& driver) {
  const Spirv probe = GlslKernel("precise double sum = fma(x, x, y); result = sum;");
  return RunKernel(driver, probe, {{1 + 0x1p-30, -1 - 0x1p-29}})[0] == 0;
}

std::vector<Input> UnharmedByFlushing(const Driver& driver, std::vector<Input> inputs,
                                      const std::function<double(Input)>& result) {
  if (RunKernel(driver, GlslKernel("result = x * y;"), {{DBL_MIN, 0.5}})[0] != 0) return inputs;
  const auto is_tiny = [](double x) { return x != 0 && std::fabs(x) < 0x1p-900; };
  std::erase_if(inputs, [&](Input input) {
    return is_tiny(input.x) || is_tiny(input.y) || is_tiny(result(input));
  });
  return inputs;
}

INSTANTIATE_TEST_SUITE_P(Each, OnDriver, testing::ValuesIn(DriversWithDoubles()),
                         testing::PrintToStringParamName());

}  // namespace spirv_fix_f64::test
