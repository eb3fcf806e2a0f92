// Small modules for the tests of the library and of the command line.
#pragma once

#include <algorithm>
#include <string>

#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

// The parts of a compute shader that loads the double %x, runs `body` and stores the double %y.
struct Sample {
  std::string body = "%y = OpExtInst %double %glsl Exp %x";
  std::string capabilities = {};
  std::string debug = {};
  std::string declarations = {};

  std::string Text() const {
    return "; Version: 1.3\nOpCapability Shader\nOpCapability Float64\n" + capabilities + R"(
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      )" + debug +
           R"(
      OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 0
      OpDecorate %buffer DescriptorSet 0
      OpDecorate %buffer Binding 0
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %double = OpTypeFloat 64
      %block = OpTypeStruct %double
      %block_pointer = OpTypePointer StorageBuffer %block
      %pointer = OpTypePointer StorageBuffer %double
      %buffer = OpVariable %block_pointer StorageBuffer
      %zero = OpConstant %uint 0
      )" + declarations +
           R"(
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %place = OpAccessChain %pointer %buffer %zero
      %x = OpLoad %double %place
      )" + body +
           R"(
      OpStore %place %y
      OpReturn
      OpFunctionEnd
      )";
  }

  Spirv Words() const { return Assemble(Text()); }
};

inline const Sample kNeedsFixing = {};
inline const Sample kNeedsNothing = {.body = "%y = OpExtInst %double %glsl FAbs %x"};
inline const Sample kNarrowed = {.body = R"(%narrow = OpFConvert %float %x
                                            %call = OpExtInst %float %glsl Log %narrow
                                            %y = OpFConvert %double %call)"};

inline Spirv WithOtherByteOrder(Spirv module) {
  for (uint32_t& word : module) {
    auto* const bytes = reinterpret_cast<char*>(&word);
    std::reverse(bytes, bytes + sizeof word);
  }
  return module;
}

}  // namespace spirv_fix_f64::test
