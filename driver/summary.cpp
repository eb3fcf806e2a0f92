#include "driver/summary.h"

#include <stdexcept>
#include <unordered_set>

#include "ir/release.h"
#include "passes/recognise/calls.h"
#include "passes/recognise/opencl.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

class Scan {
 public:
  void Visit(spv::Op opcode, Words words) {
    const bool is_64_bits = words.size() > 2 && words[2] == 64;
    const auto is = [&](spv::Op wanted, auto last) {
      return opcode == wanted && words.back() == static_cast<uint32_t>(last);
    };
    summary.has_doubles |=
        (opcode == OpTypeFloat && is_64_bits) || is(OpCapability, spv::Capability::Float64);
    summary.has_int64 |= (opcode == OpTypeInt && is_64_bits) ||
                         is(OpCapability, spv::Capability::Int64) ||
                         is(OpCapability, spv::Capability::Int64Atomics);
    // Other capabilities imply Kernel, but OpenCL's modules all have its memory model.
    summary.is_kernel |=
        is(OpCapability, spv::Capability::Kernel) || is(OpMemoryModel, spv::MemoryModel::OpenCL);
    if (opcode == OpExtension) AddExtension(LiteralString(words.subspan(1)));
    if (opcode == OpExtInstImport && words.size() > 2) {
      const std::string set = LiteralString(words.subspan(2));
      if (set == kGlslSet) glsl_imports_.insert(words[1]);
      summary.imports_opencl |= set == kOpenClSet;
    }
    if (!summary.can_have_calls && !summary.is_kernel &&
        (summary.has_doubles || summary.has_int64)) {
      const bool is_glsl =
          opcode == OpExtInst && words.size() > 4 && glsl_imports_.contains(words[3]);
      summary.can_have_calls = CanBeInCall(opcode, is_glsl ? words[4] : 0, summary.has_doubles);
    }
    summary.atomics.add |= is(OpCapability, spv::Capability::AtomicFloat64AddEXT);
    summary.atomics.min_max |= is(OpCapability, spv::Capability::AtomicFloat64MinMaxEXT);
    summary.atomics.exchange |=
        summary.has_doubles &&
        (opcode == OpAtomicLoad || opcode == OpAtomicStore || opcode == OpAtomicExchange);
    has_memory_model_ |= opcode == OpMemoryModel;
    has_entry_point_ |= opcode == OpEntryPoint;
    may_lack_entry_point_ |=
        is(OpCapability, spv::Capability::Linkage) || opcode == kOpGraphEntryPointARM;
    has_function_ |= opcode == OpFunction;
    if (opcode == OpFunction || opcode == OpFunctionEnd) is_in_function_ = opcode == OpFunction;
  }

  std::string Truncation() const {
    if (!has_memory_model_) return "truncated or damaged: no OpMemoryModel";
    if (!has_entry_point_ && !may_lack_entry_point_) return "truncated or damaged: no entry point";
    if (has_entry_point_ && !has_function_) return "truncated: it has no function";
    return is_in_function_ ? "truncated: the last function has no end" : "";
  }

  Summary summary;

 private:
  void AddExtension(const std::string& name) {
    if (summary.unknown_extension.empty() && !IsKnownExtension(name))
      summary.unknown_extension = name;
    if (IsKnownInPart(name)) summary.draft_extension = name;
  }

  std::unordered_set<uint32_t> glsl_imports_;
  bool has_memory_model_ = false;
  bool has_entry_point_ = false;
  bool may_lack_entry_point_ = false;
  bool has_function_ = false;
  bool is_in_function_ = false;
};

}  // namespace

Summary Summarize(Words module) {
  Scan scan;
  try {
    ForEachInstruction(module, [&](spv::Op opcode, Words words) { scan.Visit(opcode, words); });
    scan.summary.truncation = scan.Truncation();
    scan.summary.can_have_calls |= scan.summary.imports_opencl && !scan.summary.is_kernel;
  } catch (const std::runtime_error& error) {
    scan.summary.truncation = error.what();
  }
  return std::move(scan.summary);
}

}  // namespace spirv_fix_f64
