#include "tools/layer/settings.h"

#include <cstdlib>
#include <string_view>

#include "spirv-fix-f64/option_table.h"

namespace spirv_fix_f64::layer {
namespace {

// Empty if the variable is not set, or is 0.
std::string_view ValueOf(const char* variable) {
  const char* value = variable != nullptr ? std::getenv(variable) : nullptr;
  return value == nullptr || std::string_view(value) == "0" ? "" : value;
}

}  // namespace

Settings ReadSettings() {
  Settings settings;
  settings.verbose = !ValueOf(kVerboseVariable).empty();
  for (const OptionRow& row : OptionTable()) {
    const std::string_view value = ValueOf(row.variable);
    if (value.empty()) continue;
    row.set(settings.options, value);
    settings.source.append(row.variable).append("=").append(value).append(";");
  }
  return settings;
}

}  // namespace spirv_fix_f64::layer
