#include "tools/layer/settings.h"

#include <cstdlib>
#include <random>
#include <string_view>
#include <vector>

#include "spirv-fix-f64/option_table.h"

namespace spirv_fix_f64::layer {
namespace {

// Empty if the variable is not set, or is 0.
std::string_view ValueOf(const char* variable) {
  const char* value = variable != nullptr ? std::getenv(variable) : nullptr;
  return value == nullptr || std::string_view(value) == "0" ? "" : value;
}

}  // namespace

std::string Settings::Key() const {
  std::string key = source + options.device + ";";
  const auto add = [&](std::initializer_list<bool> switches) {
    for (const bool is_on : switches) key += is_on ? '1' : '0';
  };
  add({options.emulate_f64, options.emulate_i64, options.allow_int64});
  if (!options.atomics) return key;
  for (const MemoryAtomics& has : {options.atomics->buffers, options.atomics->workgroup}) {
    add({has.integers, has.exchange, has.add, has.min_max});
  }
  return key;
}

// The C++ standard fixes what seed_seq makes of its input, so every run gets the same mark.
void Settings::Mark(std::span<uint8_t> identity) const {
  const std::string text = LAYER_VERSION ";" + Key();
  std::vector<uint32_t> mark(identity.size());
  std::seed_seq(text.begin(), text.end()).generate(mark.begin(), mark.end());
  for (size_t i = 0; i < mark.size(); ++i) identity[i] ^= static_cast<uint8_t>(mark[i]);
}

Settings ReadSettings() {
  Settings settings;
  settings.verbose = !ValueOf(kVerboseVariable).empty();
  const char* int64 = std::getenv(kInt64Variable);
  settings.forbids_int64 = int64 != nullptr && std::string_view(int64) == "0";
  for (const OptionRow& row : OptionTable()) {
    const std::string_view value = ValueOf(row.variable);
    if (value.empty()) continue;
    row.set(settings.options, value);
    settings.source.append(row.variable).append("=").append(value).append(";");
  }
  return settings;
}

}  // namespace spirv_fix_f64::layer
