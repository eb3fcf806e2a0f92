#include "spirv-fix-f64/fix.h"

#include <algorithm>
#include <cfenv>
#include <new>
#include <stdexcept>

#include "driver/device_choice.h"
#include "driver/environment.h"
#include "driver/input.h"
#include "driver/validator.h"
#include "ir/loaded_module.h"
#include "ir/messages.h"
#include "metal/msl.h"
#include "passes/atomics/replace.h"
#include "passes/repair.h"
#include "spirv-fix-f64/devices.h"
#include "spirv-fix-f64/optimizer.h"
#include "spirv-fix-f64/text.h"

namespace spirv_fix_f64 {
namespace {

bool HasFlag(const Options& options, const char* flag) {
  return std::ranges::count(options.optimizer_flags, flag) != 0;
}

Request RequestOf(const Options& options) {
  return {{.outline = options.outline,
           .widen = options.widen,
           .no_widen = options.no_widen,
           .only_illegal = options.only_illegal,
           .device = options.device,
           .allow_int64 = options.allow_int64,
           .emulate_i64 = options.emulate_i64,
           .allow_int64_atomics = options.allow_int64_atomics,
           .atomics = options.atomics},
          options.emulate_f64 || HasFlag(options, kEmulateFlag)};
}

bool LacksAtomics(const Summary& summary, const Options& options) {
  return atomics::LacksAny(RequestOf(options), summary.atomics);
}

Input Read(Words module, const Options& options) {
  return ReadInput(module, Validator(options), RequestOf(options));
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
        Debug(words[4]) == Debug::kNoLine) {
      AppendInstruction(repaired, OpNoLine, {});
    } else {
      repaired.insert(repaired.end(), words.begin(), words.end());
    }
  });
  return repaired;
}

// What could be validated before must be valid afterwards.
void CheckOutput(Words output, const Input& input, const Validator& validator) {
  if (output[kBoundWord] > kMaxIdBound) {
    throw std::runtime_error("the result would pass the id bound of " +
                             std::to_string(kMaxIdBound) + "; end the flags with --compact-ids");
  }
  const std::string error = input.passed_validation ? validator.FindError(output) : "";
  if (!error.empty()) throw std::runtime_error("the result would be invalid SPIR-V: " + error);
}

[[noreturn]] void RefuseUnknown(const std::string& what, const Input& input) {
  throw std::runtime_error(what + ", since " + DescribeUnknown(input) + "; " +
                           std::string(kRebuildAdvice));
}

// Lowering checks the few types that it relies on. Emulation and SPIRV-Cross rely on all of them,
// so for these the user cannot waive the universal rules.
Input RequireValid(Words module, Options options) {
  options.skip_validation = false;
  options.target_env.clear();
  try {
    return Read(module, options);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        std::string(
            "emulation and Metal output need valid SPIR-V, even when validation is skipped: ") +
        error.what());
  }
}

std::vector<uint32_t> RunStockOptimizer(const spvtools::Optimizer& optimizer, const Input& input,
                                        spvtools::OptimizerOptions& run_options) {
  if (!input.unknown.empty()) RefuseUnknown("spirv-opt's passes cannot run", input);
  run_options.set_run_validator(false);
  std::vector<uint32_t> output;
  if (!optimizer.Run(input.words.data(), input.words.size(), &output, run_options)) return {};
  return WithLegalLineEnds(output);
}

bool MustEmulateIntegers(const Input& input, const Options& options) {
  return input.summary.has_int64 && !RequestOf(options).target.has_int64;
}

// WebGPU also lacks some instructions on words and floats, so any module may need it there.
bool NeedsEmulation(const Input& input, const Options& options, bool lacks_doubles) {
  return (lacks_doubles && input.summary.has_doubles) || MustEmulateIntegers(input, options) ||
         LacksAtomics(input.summary, options) || RequestOf(options).target.is_webgpu;
}

// One trip through the passes.
FixResult Transform(const Input& input, const Options& options, const Validator& validator,
                    bool emulate) {
  FixResult result;
  result.emulated = emulate && input.summary.has_doubles;
  std::ranges::copy_if(input.findings, std::back_inserter(result.fixed), &Finding::is_selected);

  spvtools::OptimizerOptions run_options;
  std::vector<std::string> flags = PassFlags(options, run_options);
  const bool has_stock_passes = std::ranges::any_of(
      flags, [](const std::string& flag) { return flag != kLowerFlag && flag != kEmulateFlag; });
  if (!has_stock_passes && result.fixed.empty() && !NeedsEmulation(input, options, emulate)) {
    result.words = input.words;
    return result;
  }
  if (!input.damage.empty()) throw std::runtime_error("cannot be changed: " + input.damage);

  Messages messages;
  LowerOptions lower_options = RequestOf(options).options;
  if (has_stock_passes) {
    // --strip-debug removes the only sign that the source was HLSL.
    lower_options.widen |=
        std::ranges::count(result.fixed, Finding::Kind::kNarrowed, &Finding::kind) != 0 &&
        std::ranges::none_of(input.findings, &Finding::can_widen);
    if (emulate) flags.emplace_back(kEmulateFlag);
    // Many stock passes do not survive running out of ids, so they get room, and we check after.
    run_options.set_max_id_bound(kMaxIdBound * 16);
    spvtools::Optimizer optimizer(input.unknown.empty() ? validator.Environment(input.words)
                                                        : kNewestEnvironment);
    optimizer.SetMessageConsumer(messages.Consumer());
    if (RegisterPassesFromFlags(optimizer, flags, lower_options, &result.split_constants)) {
      result.words = RunStockOptimizer(optimizer, input, run_options);
    }
    if (result.words.empty() && !input.summary.draft_extension.empty()) {
      RefuseUnknown("spirv-opt's passes failed (" + messages.error + ")", input);
    }
    if (!messages.error.empty()) throw std::runtime_error(messages.error);
    if (result.words.empty())
      throw std::runtime_error("an optimizer pass failed and gave no reason");
  } else {
    LoadedModule loaded(input.words);
    loaded.context().SetMessageConsumer(messages.Consumer());
    Repair(loaded.context(), Request(lower_options, emulate), &result.split_constants);
    result.words = loaded.Write();
  }
  CheckOutput(result.words, input, validator);
  result.emulated_i64 = (result.emulated || MustEmulateIntegers(input, options)) &&
                        input.summary.has_int64 && !Summarize(result.words).has_int64;
  result.changed = result.words != input.words;
  result.notes = std::move(messages.warnings);
  result.replaced_atomics = std::ranges::any_of(
      result.notes, [](const std::string& note) { return note.starts_with(atomics::kNote); });
  return result;
}

// SPIRV-Cross can crash on an invalid module. Emulation may have removed all that was unknown.
void RequireValidForMetal(const FixResult& emulated) {
  const Input output = Read(emulated.words, {});
  if (!output.passed_validation) RefuseUnknown("cannot write Metal source", output);
}

// A note of emulation gives a fact and, after a colon, what a Vulkan host must do about it. Where
// only the Metal source is emulated, that advice would break the SPIR-V.
void AddMetalNotes(const FixResult& for_metal, FixResult& result) {
  for (const std::string& note : for_metal.notes) {
    if (std::ranges::count(result.notes, note) != 0) continue;
    result.notes.push_back("in the Metal source only, " + note.substr(0, note.find(": ")));
  }
}

template <class Result>
void AddNotes(const Input& input, Result& result) {
  result.unvalidated = input.unvalidated;
  if (!input.unvalidated.empty()) result.notes.push_back(input.unvalidated);
  if (!input.damage.empty()) result.notes.push_back("not read in full: " + input.damage);
}

FixResult Fix(Words module, Options options) {
  const DeviceChoice choice = ChooseDevice(options.device);
  options.device = choice.device;
  const Validator validator(options);
  const Input input = Read(module, options);
  const bool emulate = !RequestOf(options).target.has_doubles;
  const bool emulates_integers = MustEmulateIntegers(input, options);
  if (input.summary.is_kernel && (emulate || emulates_integers || options.msl)) {
    throw std::runtime_error(
        "this is an OpenCL (Kernel) module, and emulation and Metal output need a Vulkan one; "
        "clspv makes that from the same OpenCL source");
  }
  if (!emulate && input.summary.has_doubles && !choice.lack_of_doubles.empty()) {
    throw std::runtime_error(choice.lack_of_doubles);
  }
  bool is_valid = input.passed_validation;
  if (options.skip_validation && (options.msl || NeedsEmulation(input, options, emulate))) {
    is_valid = RequireValid(module, options).passed_validation;
  }
  if (RequestOf(options).target.is_webgpu && !is_valid) {
    RefuseUnknown("cannot write a module for WebGPU", input);
  }

  FixResult result = Transform(input, options, validator, emulate);
  if (!choice.lack_of_int64.empty() && input.summary.has_int64 && !result.emulated_i64) {
    throw std::runtime_error(choice.lack_of_int64);
  }
  if (options.msl) {
    Options metal = options;
    metal.allow_int64 = options.allow_int64 && HasInt64(*options.msl);
    metal.atomics = DeviceAtomics();
    const bool is_same = emulate && metal.allow_int64 == options.allow_int64 &&
                         input.summary.atomics == MemoryAtomics();
    const FixResult for_metal = is_same ? result : Transform(input, metal, validator, true);
    if (!is_valid) RequireValidForMetal(for_metal);
    AddMetalNotes(for_metal, result);
    result.msl = CrossCompileToMsl(for_metal, *options.msl);
  }
  for (const Finding& finding : input.findings) {
    if (!finding.is_selected) result.left.push_back(finding);
  }
  if (!result.changed) result.words.assign(module.begin(), module.end());
  if (!choice.note.empty()) result.notes.push_back(choice.note);
  AddNotes(input, result);
  return result;
}

CheckResult Check(Words module, Options options) {
  const DeviceChoice choice = ChooseDevice(options.device);
  options.device = choice.device;
  // No pass runs, but a mistyped flag must not go unnoticed.
  Messages messages;
  spvtools::OptimizerOptions unused;
  spvtools::Optimizer optimizer(kNewestEnvironment);
  optimizer.SetMessageConsumer(messages.Consumer());
  if (!RegisterPassesFromFlags(optimizer, PassFlags(options, unused))) {
    throw std::runtime_error(messages.error);
  }

  Input input = Read(module, options);
  CheckResult result;
  result.findings = std::move(input.findings);
  result.has_doubles = input.summary.has_doubles;
  result.has_int64 = input.summary.has_int64;
  const bool lacks_doubles = !RequestOf(options).target.has_doubles;
  result.needs_emulation = NeedsEmulation(input, options, lacks_doubles);
  if (!choice.note.empty()) result.notes.push_back(choice.note);
  if (result.has_doubles && !lacks_doubles && !choice.lack_of_doubles.empty()) {
    result.notes.push_back(choice.lack_of_doubles);
  }
  if (input.summary.has_int64 && !options.emulate_i64 && !choice.lack_of_int64.empty()) {
    result.notes.push_back(choice.lack_of_int64);
  }
  AddNotes(input, result);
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
    result.unvalidated = Printable(result.unvalidated);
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

bool MayNeedFix(std::span<const uint32_t> module, const Options& options) {
  if (module.size() < kHeaderWords || module[0] != spv::MagicNumber) return false;
  const Summary summary = Summarize(module);
  // The name of the device is not checked here.
  Options any_device = options;
  any_device.device.clear();
  if (LacksAtomics(summary, any_device)) return true;
  return summary.can_have_calls || options.device == kWebGpuDevice ||
         (summary.has_doubles && options.emulate_f64) || (summary.has_int64 && options.emulate_i64);
}

bool RunOptimizer(const spvtools::Optimizer& optimizer, std::span<const uint32_t> module,
                  std::vector<uint32_t>& output) {
  FixResult result = Reporting([&] {
    const Options options;
    const Validator validator(options);
    const Input input = Read(module, options);
    spvtools::OptimizerOptions run_options;
    FixResult run;
    run.words = RunStockOptimizer(optimizer, input, run_options);
    if (run.words.empty()) throw std::runtime_error("a pass failed");
    CheckOutput(run.words, input, validator);
    AddNotes(input, run);
    return run;
  });
  if (result.ok()) {
    output = std::move(result.words);
  }
  if (const spvtools::MessageConsumer& tell = optimizer.consumer()) {
    for (const std::string& note : result.notes) tell(SPV_MSG_WARNING, "", {}, note.c_str());
    if (!result.ok()) tell(SPV_MSG_ERROR, "", {}, result.error.c_str());
  }
  return result.ok();
}

}  // namespace spirv_fix_f64
