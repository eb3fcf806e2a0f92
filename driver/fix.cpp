#include "spirv-fix-f64/fix.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <cfenv>
#include <new>
#include <stdexcept>

#include "driver/environment.h"
#include "driver/input.h"
#include "driver/messages.h"
#include "driver/msl.h"
#include "driver/validator.h"
#include "spirv-fix-f64/optimizer.h"
#include "spirv-fix-f64/text.h"

namespace spirv_fix_f64 {
namespace {

bool HasFlag(const Options& options, const char* flag) {
  return std::ranges::count(options.optimizer_flags, flag) != 0;
}

// The options' flags that name a pass. The others adjust validation or `run_options`.
std::vector<std::string> PassFlags(const Options& options,
                                   spvtools::OptimizerOptions& run_options) {
  std::vector<std::string> flags;
  for (const std::string& flag : options.optimizer_flags) {
    if (flag == "--preserve-bindings") {
      run_options.set_preserve_bindings(true);
    } else if (flag == "--preserve-spec-constants") {
      run_options.set_preserve_spec_constants(true);
    } else if (flag != "--preserve-interface" && !Validator::TakesFlag(flag)) {
      flags.push_back(flag);
    }
  }
  return flags;
}

// In a module with NonSemantic debug information, SPIRV-Tools' writer ends the reach of an OpLine
// with DebugNoLine, even outside a function's body, where only OpNoLine is legal.
std::vector<uint32_t> WithLegalLineEnds(Words module) {
  using enum spv::Op;
  std::vector<uint32_t> repaired(module.begin(), module.begin() + kHeaderWords);
  repaired.reserve(module.size());
  uint32_t debug_import = 0;
  bool in_body = false;
  ForEachInstruction(module, [&](spv::Op opcode, Words words) {
    if (opcode == OpExtInstImport &&
        LiteralString(words.subspan(2)) == "NonSemantic.Shader.DebugInfo.100") {
      debug_import = words[1];
    }
    if (opcode == OpLabel || opcode == OpFunctionEnd) in_body = opcode == OpLabel;
    if (!in_body && opcode == OpExtInst && words[3] == debug_import &&
        words[4] == NonSemanticShaderDebugInfo100DebugNoLine) {
      AppendInstruction(repaired, OpNoLine, {});
    } else {
      repaired.insert(repaired.end(), words.begin(), words.end());
    }
  });
  return repaired;
}

void FinishOutput(std::vector<uint32_t>& output, const Validator& validator) {
  output = WithLegalLineEnds(output);
  if (output[kBoundWord] > kMaxIdBound) {
    throw std::runtime_error("the result would pass the id bound of " +
                             std::to_string(kMaxIdBound) + "; end the flags with --compact-ids");
  }
  const std::string error = validator.FindError(output);
  if (!error.empty()) throw std::runtime_error("the result would be invalid SPIR-V: " + error);
}

// Lowering checks the few types that it relies on. Emulation and SPIRV-Cross rely on all of them,
// and could crash the host, so for these the user cannot waive the universal rules.
void RequireValid(const Input& input, Options options) {
  if (!input.unreadable.empty()) return;
  options.skip_validation = false;
  options.target_env.clear();
  const std::string error = Validator(options).FindError(input.words, input.findings);
  if (error.empty()) return;
  throw std::runtime_error(
      "emulation and Metal output need valid SPIR-V, even when validation is skipped: " + error);
}

// One trip through the passes.
FixResult Transform(const Input& input, const Options& options, const Validator& validator,
                    bool emulate) {
  FixResult result;
  result.emulated = emulate && input.summary.has_doubles;
  std::ranges::copy_if(input.findings, std::back_inserter(result.fixed), [&](const Finding& f) {
    return f.kind != Finding::Kind::kNarrowed || options.widen;
  });

  spvtools::OptimizerOptions run_options;
  run_options.set_run_validator(false);
  std::vector<std::string> flags = PassFlags(options, run_options);
  const bool has_stock_passes = std::ranges::any_of(
      flags, [](const std::string& flag) { return flag != kLowerFlag && flag != kEmulateFlag; });
  if (!has_stock_passes && !result.emulated && result.fixed.empty()) {
    result.words = input.words;
    return result;
  }
  if (!input.unreadable.empty()) throw std::runtime_error("cannot be changed: " + input.unreadable);
  if (emulate) flags.emplace_back(kEmulateFlag);
  // Many stock passes do not survive running out of ids, so they get room, and we check after.
  if (has_stock_passes) run_options.set_max_id_bound(kMaxIdBound * 16);

  Messages messages;
  spvtools::Optimizer optimizer(validator.Environment(input.words));
  optimizer.SetMessageConsumer(messages.Consumer());
  const bool succeeded =
      RegisterPassesFromFlags(optimizer, flags,
                              {.outline = options.outline, .widen = options.widen},
                              &result.split_constants) &&
      optimizer.Run(input.words.data(), input.words.size(), &result.words, run_options);
  if (!messages.error.empty()) throw std::runtime_error(messages.error);
  if (!succeeded) throw std::runtime_error("an optimizer pass failed and gave no reason");
  FinishOutput(result.words, validator);
  result.changed = result.words != input.words;
  result.notes = std::move(messages.warnings);
  return result;
}

FixResult Fix(Words module, const Options& options) {
  const Validator validator(options);
  const Input input = ReadInput(module, validator);
  const bool emulate = options.emulate_f64 || HasFlag(options, kEmulateFlag);
  if (input.summary.is_kernel && (emulate || options.msl)) {
    throw std::runtime_error(
        "this is an OpenCL (Kernel) module, and emulation and Metal output need a Vulkan one; "
        "clspv makes that from the same OpenCL source");
  }
  if (options.skip_validation && (options.msl || (emulate && input.summary.has_doubles))) {
    RequireValid(input, options);
  }

  FixResult result = Transform(input, options, validator, emulate);
  if (options.msl) {
    if (!input.unreadable.empty()) throw std::runtime_error(input.unreadable);
    const FixResult for_metal = emulate ? result : Transform(input, options, validator, true);
    result.notes = for_metal.notes;
    result.msl = CrossCompileToMsl(for_metal, *options.msl);
  }
  if (!result.changed) result.words.assign(module.begin(), module.end());
  if (!input.unreadable.empty()) result.notes.push_back("not read in full: " + input.unreadable);
  return result;
}

CheckResult Check(Words module, const Options& options) {
  // No pass runs, but a mistyped flag must not go unnoticed.
  Messages messages;
  spvtools::OptimizerOptions unused;
  spvtools::Optimizer optimizer(kNewestEnvironment);
  optimizer.SetMessageConsumer(messages.Consumer());
  if (!RegisterPassesFromFlags(optimizer, PassFlags(options, unused))) {
    throw std::runtime_error(messages.error);
  }

  Input input = ReadInput(module, Validator(options));
  CheckResult result;
  result.findings = std::move(input.findings);
  if (!input.unreadable.empty()) result.notes.push_back("not read in full: " + input.unreadable);
  return result;
}

// The passes fold constants on the host, whose program may flush subnormals, round another way or
// trap on overflow.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
};

// Turns an exception into the result's error, and makes the messages safe to print.
template <class Work>
auto Reporting(const Work& work) {
  const DefaultFloatEnvironment float_environment;
  decltype(work()) result;
  try {
    result = work();
    for (std::string& note : result.notes) note = Printable(note);
  } catch (const std::bad_alloc&) {
    result = {};
    result.error = "out of memory";
  } catch (const std::exception& exception) {
    result.error = Printable(exception.what());
  }
  return result;
}

}  // namespace

FixResult fix(std::span<const uint32_t> module, const Options& options) {
  return Reporting([&] { return Fix(module, options); });
}

CheckResult check(std::span<const uint32_t> module, const Options& options) {
  return Reporting([&] { return Check(module, options); });
}

bool RunOptimizer(const spvtools::Optimizer& optimizer, std::span<const uint32_t> module,
                  std::vector<uint32_t>& output) {
  FixResult result = Reporting([&] {
    const Options options;
    const Validator validator(options);
    const Input input = ReadInput(module, validator);
    if (!input.unreadable.empty()) throw std::runtime_error(input.unreadable);
    spvtools::OptimizerOptions run_options;
    run_options.set_run_validator(false);
    FixResult run;
    if (!optimizer.Run(input.words.data(), input.words.size(), &run.words, run_options)) {
      throw std::runtime_error("a pass failed");
    }
    FinishOutput(run.words, validator);
    return run;
  });
  if (result.ok()) {
    output = std::move(result.words);
  } else if (optimizer.consumer()) {
    optimizer.consumer()(SPV_MSG_ERROR, "", {}, result.error.c_str());
  }
  return result.ok();
}

}  // namespace spirv_fix_f64
