#include "spirv-fix-f64/option_table.h"

#include <algorithm>
#include <array>

#include "spirv-fix-f64/c_api.h"
#include "spirv-fix-f64/devices.h"
#include "spirv-fix-f64/optimizer.h"

namespace spirv_fix_f64 {
namespace {

template <bool Options::* member>
void TurnOn(Options& options, std::string_view /*value*/) {
  options.*member = true;
}

MslOptions& Msl(Options& options) { return options.msl ? *options.msl : options.msl.emplace(); }

constexpr auto kDeviceHelp = [] {
  std::array<char, 160> text = {};
  auto end = text.begin();
  const auto append = [&](std::string_view part) { end = std::ranges::copy(part, end).out; };
  append("Rely on this driver: ");
  for (const std::string_view name : kDeviceNames) {
    append(name);
    append(name == kDeviceNames[0] ? " (the default), " : ", ");
  }
  append(kWebGpuDevice);
  append(" or ");
  append(kAutoDevice);
  *end = '\0';
  return text;
}();

constexpr OptionRow kOptions[] = {
    {.flag = "--target-env",
     .value_name = "ENV",
     .help = "Validate strictly for this, as vulkan1.3",
     .set = [](Options& options, std::string_view value) { options.target_env = value; }},
    {.flag = "--skip-validation",
     .help = "Do not validate input and output",
     .set = TurnOn<&Options::skip_validation>,
     .variable = "SPIRV_FIX_F64_SKIP_VALIDATION",
     .c_flag = SPIRV_FIX_F64_SKIP_VALIDATION},
    {.flag = "--outline",
     .help = "Call shared functions instead of expanding inline",
     .set = TurnOn<&Options::outline>,
     .c_flag = SPIRV_FIX_F64_OUTLINE},
    {.flag = "--widen",
     .help = "Restore doubles where a compiler computed in float",
     .set = TurnOn<&Options::widen>,
     .variable = "SPIRV_FIX_F64_WIDEN",
     .c_flag = SPIRV_FIX_F64_WIDEN},
    {.flag = "--no-widen",
     .help = "Do not do that for HLSL, where it is the default",
     .set = TurnOn<&Options::no_widen>,
     .variable = "SPIRV_FIX_F64_NO_WIDEN",
     .c_flag = SPIRV_FIX_F64_NO_WIDEN},
    {.flag = "--only-illegal",
     .help = "Replace only what the specification forbids",
     .set = TurnOn<&Options::only_illegal>,
     .variable = "SPIRV_FIX_F64_ONLY_ILLEGAL",
     .c_flag = SPIRV_FIX_F64_ONLY_ILLEGAL},
    {.flag = "--device",
     .value_name = "NAME",
     .help = kDeviceHelp.data(),
     .set = [](Options& options, std::string_view value) { options.device = value; },
     .variable = "SPIRV_FIX_F64_DEVICE"},
    {.flag = "--allow-int64",
     .help = "Use 64-bit integers, which the program must enable",
     .set = TurnOn<&Options::allow_int64>,
     .variable = kInt64Variable,
     .c_flag = SPIRV_FIX_F64_ALLOW_INT64},
    {.flag = "--allow-int64-atomics",
     .help = "Use 64-bit atomics, which the program must enable",
     .set = TurnOn<&Options::allow_int64_atomics>,
     .c_flag = SPIRV_FIX_F64_ALLOW_INT64_ATOMICS},
    {.flag = kEmulateFlag,
     .help = "Compute doubles with 32-bit integers",
     .set = TurnOn<&Options::emulate_f64>,
     .variable = "SPIRV_FIX_F64_EMULATE",
     .c_flag = SPIRV_FIX_F64_EMULATE},
    {.flag = "--emulate-i64",
     .help = "Compute 64-bit integers with 32-bit ones",
     .set = TurnOn<&Options::emulate_i64>,
     .variable = "SPIRV_FIX_F64_EMULATE_I64",
     .c_flag = SPIRV_FIX_F64_EMULATE_I64},
    {.flag = "--msl-version",
     .value_name = "X.Y",
     .help = "Metal language version",
     .set = [](Options& options, std::string_view value) { Msl(options).version = value; },
     .is_for_metal = true},
    {.flag = "--msl-ios",
     .help = "Write Metal for iOS instead of macOS",
     .set = [](Options& options, std::string_view) { Msl(options).ios = true; },
     .c_flag = SPIRV_FIX_F64_MSL_IOS,
     .is_for_metal = true},
    {.flag = "--entry",
     .value_name = "NAME[:STAGE]",
     .help = "The entry point to write as Metal",
     .set = [](Options& options, std::string_view value) { Msl(options).entry = value; },
     .is_for_metal = true},
};

}  // namespace

std::span<const OptionRow> OptionTable() { return kOptions; }

bool SetOption(Options& options, std::string_view word) {
  const size_t equals = word.find('=');
  for (const OptionRow& row : kOptions) {
    if (row.flag != word.substr(0, equals) ||
        (row.value_name == nullptr) != (equals == word.npos)) {
      continue;
    }
    row.set(options, equals == word.npos ? "" : word.substr(equals + 1));
    return true;
  }
  return false;
}

}  // namespace spirv_fix_f64
