// The whole job in one call: read, validate, optimize, lower, emulate, validate, cross-compile.
// These functions may be called from any number of threads, and report errors in their result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spirv-fix-f64/device_atomics.h"
#include "spirv-fix-f64/split_constant.h"

namespace spirv_fix_f64 {

// Larger modules are refused, as are those whose id bound passes SPIR-V's universal limit.
inline constexpr size_t kMaxModuleBytes = size_t{64} << 20;
inline constexpr uint32_t kMaxIdBound = 0x3FFFFF;

// That of macOS 11 and iOS 14, and so of every Mac with Apple silicon.
inline constexpr std::string_view kDefaultMslVersion = "2.3";

struct MslOptions {
  // "3.0", say. Empty picks the default.
  std::string version;
  bool ios = false;
  // A name, or a name and a stage: "main:frag". May be empty if the module has one entry point.
  std::string entry;
};

struct Options {
  // Call one shared function for each kind of instruction instead of expanding at every site.
  bool outline = false;
  // Also restore full precision where a compiler wrapped a 32-bit call in conversions.
  bool widen = false;
  // Compute doubles with 32-bit integers, so that the module needs no Float64.
  bool emulate_f64 = false;
  // As spirv-val spells it: "vulkan1.3". Naming one makes validation strict.
  std::string target_env;
  bool skip_validation = false;
  // spirv-opt's flags, with "--lower-f64-math" and "--emulate-f64" anywhere among them.
  std::vector<std::string> optimizer_flags;
  // Also write Metal source. That is always emulated, whatever `emulate_f64` says of the SPIR-V.
  std::optional<MslOptions> msl;
  // Do not widen even where that is the default: for HLSL, which has no way to ask for doubles.
  bool no_widen = false;
  // Replace only what the specification forbids, and what `widen` asks for.
  bool only_illegal = false;
  // What will run the module: a name from devices.h, or "auto". Empty or "generic" assumes nothing.
  std::string device = {};
  // The program enables shaderInt64, so the output may use it even if the input does not.
  bool allow_int64 = false;
  // Compute 64-bit integers with 32-bit ones, so that the module needs no Int64.
  bool emulate_i64 = false;
  // The program enables shaderInt64 and 64-bit integer atomics, so atomics on doubles may use them.
  bool allow_int64_atomics = false;
  // For a caller that knows the device: all the atomics that are enabled, in place of the above.
  std::optional<DeviceAtomics> atomics = {};
};

// An instruction that is wrong, or imprecise, on 64 bits.
struct Finding {
  enum class Kind {
    // Illegal, and fix() replaces it: one of the 20 math instructions, or a bit instruction.
    kMath,
    kBits,
    // Legal: a 32-bit call between conversions from and to double. `widen` replaces it.
    kNarrowed,
    // Illegal, and fix() refuses it: a derivative, an interpolation, or math on a type that is
    // no scalar or vector.
    kUnsupported,
    // Legal, but some drivers compute it wrongly, as OpFMod or Trunc.
    kUnreliable,
    // Legal, but drivers may reassociate it. One finding stands for a function's arithmetic.
    kRearrangeable,
    // Legal: a compiler's formula for a function, such as Log(x + 1) for log1p, that loses digits.
    // Also its "!=", where that is false for a NaN.
    kExpanded,
    // Legal, and left alone: a double meets pi, e or the like, rounded to a float.
    kFloatConstant,
    // Legal and right, but slower on the chosen device than ours: a division or a root.
    kSlow,
  };

  bool is_illegal() const {
    return kind == Kind::kMath || kind == Kind::kBits || kind == Kind::kUnsupported;
  }

  Kind kind = Kind::kMath;
  // As the specification spells it: "Exp", "OpBitCount".
  std::string instruction;
  uint32_t result_id = 0;
  // These come from the module's debug information, and are empty or 0 without it. Like every
  // message of this library, the names have their control characters escaped.
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  // The Vulkan feature under which the instruction is legal, such as "maintenance9", or empty.
  std::string legal_with;
  // Whether fix() replaces it, or refuses the module for it, under the options that were given.
  bool is_selected = false;
  // Of a narrowed call that is not selected: whether `widen` would select it.
  bool can_widen = false;
};

struct CheckResult {
  bool ok() const { return error.empty(); }

  std::string error;
  // In the module's order.
  std::vector<Finding> findings;
  // What else the user should know, a sentence or two each.
  std::vector<std::string> notes;
  // The note that the module is newer than this build's validator, or empty.
  std::string unvalidated;
  // Whether the module needs the device's shaderFloat64, or emulation.
  bool has_doubles = false;
  // Whether it needs shaderInt64, or emulation.
  bool has_int64 = false;
  // Whether, by the options, the device may lack types, atomics or instructions of the module.
  bool needs_emulation = false;
};

struct FixResult {
  bool ok() const { return error.empty(); }

  // The cause of a failure, without a file name. The other members are then empty.
  std::string error;
  // In the host's byte order if `changed`, and otherwise the input word for word.
  std::vector<uint32_t> words;
  bool changed = false;
  // Whether `words` had doubles that are now emulated.
  bool emulated = false;
  std::vector<SplitConstant> split_constants;
  std::string msl;
  // The input's instructions that were replaced.
  std::vector<Finding> fixed;
  // What the host program must do differently, as for a 64-bit specialization constant, and what
  // else the user should know.
  std::vector<std::string> notes;
  // The note that the module is newer than this build's validator, or empty.
  std::string unvalidated;
  // The findings that were left as they are.
  std::vector<Finding> left;
  // Whether `words` had 64-bit integers that are now emulated.
  bool emulated_i64 = false;
  // Whether it had atomics on doubles that are now built from those on integers.
  bool replaced_atomics = false;
};

// `module` may be in either byte order.
FixResult fix(std::span<const uint32_t> module, const Options& options = {});

// Finds what fix() would replace, refuse or leave with a note.
CheckResult check(std::span<const uint32_t> module, const Options& options = {});

// A quick look at a module in the host's byte order, which checks nothing. If this is false, fix()
// has nothing to replace or emulate.
bool MayNeedFix(std::span<const uint32_t> module, const Options& options = {});

}  // namespace spirv_fix_f64
