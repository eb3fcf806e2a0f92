#include "bench/tool/modules.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "numerics/catalogue.h"
#include "spirv-fix-f64/fix.h"
#include "tests/support/glsl_functions.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {
namespace {

constexpr char kPreamble[] = R"(
  OpCapability Shader
  OpCapability Float64
  %glsl = OpExtInstImport "GLSL.std.450"
  OpMemoryModel Logical GLSL450
)";

constexpr char kTypes[] = R"(
  %double = OpTypeFloat 64
  %takes1 = OpTypeFunction %double %double
  %takes2 = OpTypeFunction %double %double %double
)";

// From Exp on, so that the small kernels hold the functions that real ones do.
const CatalogueRow& AtSite(size_t site) {
  const auto& all = kGlslFunctions;
  const auto exp = std::ranges::find(all, "Exp", &CatalogueRow::name);
  return all[(exp - all.begin() + site) % all.size()];
}

void WriteLinkage(std::ostream& text, size_t count, const char* direction) {
  for (size_t i = 0; i < count; ++i) {
    text << "OpDecorate %" << AtSite(i).name << " LinkageAttributes \"" << AtSite(i).name << "\" "
         << direction << "\n";
  }
}

void WriteSignature(std::ostream& text, const CatalogueRow& function) {
  text << "%" << function.name << " = OpFunction %double None %takes" << function.arity << "\n";
  for (uint32_t i = 0; i < function.arity; ++i) {
    text << "%" << function.name << "_" << i << " = OpFunctionParameter %double\n";
  }
}

}  // namespace

Spirv Kernel(size_t sites, Form form) {
  const size_t imports = form == Form::kImported ? std::min(sites, kGlslFunctions.size()) : 0;
  std::ostringstream text;
  text << (imports != 0 ? "OpCapability Linkage" : "") << kPreamble << R"(
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %array ArrayStride 8
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
  )";
  WriteLinkage(text, imports, "Import");
  text << kTypes << R"(
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %array = OpTypeRuntimeArray %double
    %block = OpTypeStruct %array
    %block_pointer = OpTypePointer StorageBuffer %block
    %pointer = OpTypePointer StorageBuffer %double
    %buffer = OpVariable %block_pointer StorageBuffer
  )";
  for (size_t i = 0; i <= sites; ++i) text << "%i" << i << " = OpConstant %uint " << i << "\n";
  for (size_t i = 0; i < imports; ++i) {
    WriteSignature(text, AtSite(i));
    text << "OpFunctionEnd\n";
  }
  text << "%main = OpFunction %void None %signature\n%entry = OpLabel\n";
  for (size_t i = 0; i <= sites; ++i) {
    text << "%p" << i << " = OpAccessChain %pointer %buffer %i0 %i" << i << "\n"
         << "%x" << i << " = OpLoad %double %p" << i << "\n";
    if (i == 0) continue;
    const CatalogueRow function =
        form == Form::kLegal ? CatalogueRow{{}, "Sqrt", 1} : AtSite(i - 1);
    text << "%y" << i
         << (imports != 0 ? " = OpFunctionCall %double %" : " = OpExtInst %double %glsl ")
         << function.name << " %x" << i << (function.arity == 2 ? " %x0" : "") << "\n"
         << "OpStore %p" << i << " %y" << i << "\n";
  }
  text << "OpReturn\nOpFunctionEnd\n";
  return Assemble(text.str());
}

Spirv FunctionLibrary(size_t sites) {
  const size_t exports = std::min(sites, kGlslFunctions.size());
  std::ostringstream text;
  text << "OpCapability Linkage" << kPreamble;
  WriteLinkage(text, exports, "Export");
  text << kTypes;
  for (size_t i = 0; i < exports; ++i) {
    const CatalogueRow& function = AtSite(i);
    const std::string id = "%" + std::string(function.name);
    WriteSignature(text, function);
    text << id << "_entry = OpLabel\n"
         << id << "_result = OpExtInst %double %glsl " << function.name << " " << id << "_0 "
         << (function.arity == 2 ? id + "_1" : "") << "\n"
         << "OpReturnValue " << id << "_result\nOpFunctionEnd\n";
  }
  const FixResult library = fix(Assemble(text.str()));
  if (!library.ok()) throw std::runtime_error(library.error);
  return library.words;
}

}  // namespace spirv_fix_f64::test
