// Replaces
//   %result = OpExtInst %float %opencl erf %x
// with
//   %wide   = OpFConvert %double %x
//   %value  = OpExtInst %double %glsl Erf %wide
//   %result = OpFConvert %float %value
// where Erf is a number of our own, which never leaves the passes. Doubles need no conversions.
#include "passes/opencl_calls.h"

#include <stdexcept>
#include <string>

#include "passes/recognise/opencl.h"
#include "passes/recognise/restricted.h"
#include "passes/rewriter.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

void Translate(Module& module, Instruction& site, const CallSite& call) {
  if (const auto* unsupported = std::get_if<Unsupported>(&call.function)) {
    throw std::runtime_error("cannot fix " + std::string(call.name) + " (%" +
                             std::to_string(site.result_id()) +
                             "): " + std::string(unsupported->why));
  }
  const Type& type = module.type(site.type_id());
  Ids words = {module.GlslImport(), GlslNumberOf(std::get<MathFunction>(call.function))};
  if (type.is_double()) {
    words.insert(words.end(), call.operands.begin(), call.operands.end());
    return site.SetInOperands(TypedOperands(OpExtInst, words));
  }
  const uint32_t doubles = module.TypeLike(type, module.ScalarType(Scalar::kDouble));
  Rewriter rewriter(module, site, site);
  for (const uint32_t x : call.operands) words.push_back(rewriter.Add(OpFConvert, doubles, Ids{x}));
  const uint32_t value = rewriter.Add(OpExtInst, doubles, words);
  site.SetOpcode(OpFConvert);
  site.SetInOperands(IdOperands({value}));
}

}  // namespace

bool TranslateOpenClCalls(Module& module) {
  const Instructions imports = FindOpenClImports(module);
  if (imports.empty()) return false;
  for (Instruction* site : module.instructions()) {
    if (const auto call = RecogniseOpenCl(module, *site)) Translate(module, *site, *call);
  }
  for (Instruction* import : imports) module.Remove(*import);
  // Older glslang declares each set as an extension too.
  for (Instruction* extension : module.Preamble({OpExtension})) {
    if (TextOf(*extension, 0) == kOpenClSet) module.Remove(*extension);
  }
  module.ApplyEdits();
  return true;
}

}  // namespace spirv_fix_f64
