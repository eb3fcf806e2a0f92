// Replaces
//   %result = OpExtInst %double %glsl Exp %x
// with
//   ...straight-line arithmetic for ordinary arguments, giving %usual...
//   %value  = OpFunctionCall %double %shared %is_rare %usual %x ...
//   %result = OpCopyObject %double %value
// The result keeps its id, and so its uses, name and decorations. The branch to the rare path
// stands in the shared function, so the module's own control flow does not change.
#include "passes/lower_f64_math_pass.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "passes/emit/emitter.h"
#include "passes/lower/bit_sites.h"
#include "passes/lower/math_sites.h"
#include "passes/lower/widen.h"
#include "passes/sites.h"
#include "source/opt/pass.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using enum Site::Kind;

// Drivers inline either way. Past this many new instructions, sites call shared functions, so
// that output size and validation time grow slowly.
constexpr size_t kInlineBudget = 4096;

bool RoundsDoublesTowardZero(const spvtools::opt::Module& module) {
  const auto modes = module.execution_modes();
  return std::any_of(modes.begin(), modes.end(), [](const Instruction& mode) {
    return spv::ExecutionMode(mode.GetSingleWordInOperand(1)) ==
               spv::ExecutionMode::RoundingModeRTZ &&
           mode.GetSingleWordInOperand(2) == 64;
  });
}

std::optional<std::string> WhyRefused(const Site& site, const Definitions& definitions) {
  if (site.kind == kUnsupported) {
    return "SPIR-V has no derivative or interpolation of doubles; convert the value to float first";
  }
  const bool is_well_typed = site.kind == kBits
                                 ? IsWellTypedBitSite(*site.instruction, definitions)
                                 : IsWellTypedMathSite(*site.instruction, definitions);
  if (!is_well_typed) return "its operands do not match its result type";
  return std::nullopt;
}

class LowerF64MathPass : public spvtools::opt::Pass {
 public:
  LowerF64MathPass(const LowerOptions& options, bool lowers_math)
      : options_(options), lowers_math_(lowers_math) {}

  const char* name() const override { return "lower-f64-math"; }

  Status Process() override {
    const Status widened = options_.widen ? Widen() : Status::SuccessWithoutChange;
    if (widened == Status::Failure) return widened;
    const Status lowered = Lower();
    return lowered == Status::SuccessWithoutChange ? widened : lowered;
  }

 private:
  Status Widen() {
    const Definitions definitions(*context());
    std::vector<Site> sites = FindSites(*context(), definitions);
    std::erase_if(sites, [](const Site& site) { return site.kind != kNarrowed; });
    if (sites.empty()) return Status::SuccessWithoutChange;
    return WidenSites(*context(), sites, definitions) ? Status::SuccessWithChange : Status::Failure;
  }

  Status Lower() {
    const Definitions definitions(*context());
    std::vector<Site> sites = FindSites(*context(), definitions);
    std::erase_if(sites, [&](const Site& site) {
      return site.kind == kNarrowed || (site.kind == kMath && !lowers_math_);
    });
    if (sites.empty()) return Status::SuccessWithoutChange;

    const bool rounds_toward_zero = RoundsDoublesTowardZero(*get_module());
    for (const Site& site : sites) {
      if (const auto reason = WhyRefused(site, definitions)) return Refuse(site, *reason);
      if (site.kind == kMath && rounds_toward_zero) {
        return Refuse(site,
                      "an entry point sets RoundingModeRTZ for 64 bits, and the error bound needs "
                      "rounding to nearest; remove that execution mode");
      }
    }

    Emitter emitter(*context());
    MathSiteLowering math(*context(), sites, definitions);
    for (const Site& site : sites) {
      uint32_t value = 0;
      emitter.InsertBefore(*site.block, *site.instruction, [&] {
        value =
            site.kind == kBits
                ? LowerBitSite(*site.instruction, definitions)
                : math.Lower(site, options_.outline || emitter.instruction_count() > kInlineBudget);
      });
      site.instruction->SetOpcode(spv::Op::OpCopyObject);
      site.instruction->SetInOperands({{SPV_OPERAND_TYPE_ID, {value}}});
      if (emitter.declarations().ran_out_of_ids()) break;
    }
    return emitter.Finish() ? Status::SuccessWithChange : Status::Failure;
  }

  Status Refuse(const Site& site, const std::string& reason) const {
    const std::string message = "cannot fix the 64-bit " + std::string(site.name) + " (%" +
                                std::to_string(site.instruction->result_id()) + "): " + reason;
    if (consumer()) consumer()(SPV_MSG_ERROR, "", {}, message.c_str());
    return Status::Failure;
  }

  LowerOptions options_;
  bool lowers_math_;
};

}  // namespace

spvtools::Optimizer::PassToken CreateLowerF64MathPass(const LowerOptions& options) {
  return {std::make_unique<LowerF64MathPass>(options, true)};
}

spvtools::Optimizer::PassToken CreateLowerAllButMathPass(const LowerOptions& options) {
  return {std::make_unique<LowerF64MathPass>(options, false)};
}

}  // namespace spirv_fix_f64
