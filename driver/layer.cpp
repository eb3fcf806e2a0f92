#include "spirv-fix-f64/layer.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "spirv-fix-f64/devices.h"
#include "spirv-fix-f64/option_table.h"
#include "spirv-fix-f64/text.h"

namespace spirv_fix_f64::layer {
namespace {

#ifdef _WIN32
constexpr char kListSeparator = ';';

// getenv would give the system's code page, and not UTF-8.
std::string ValueOf(std::string_view name) {
  const wchar_t* wide = _wgetenv(std::wstring(name.begin(), name.end()).c_str());
  const std::u8string value = std::filesystem::path(wide == nullptr ? L"" : wide).u8string();
  return {value.begin(), value.end()};
}
#else
constexpr char kListSeparator = ':';

std::string ValueOf(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}
#endif

Variable WithFirstItem(const char* name, const std::string& first) {
  Variable list = {name, first};
  std::istringstream items(ValueOf(name));
  for (std::string item; std::getline(items, item, kListSeparator);) {
    if (item != first) list.value += kListSeparator + item;
  }
  return list;
}

// The loader skips a layer that it cannot find without a word, and the program computes garbage.
void CheckManifest(const std::string& path) {
  if (!std::filesystem::is_regular_file(std::u8string(path.begin(), path.end()))) {
    throw std::runtime_error(path + ": the Vulkan layer is missing");
  }
  if (path.find(kListSeparator) != std::string::npos) {
    throw std::runtime_error(path + ": the Vulkan loader cannot take a path with '" +
                             kListSeparator + "' in it");
  }
}

// A mistyped value would otherwise show only as a refused shader, deep inside the program.
void CheckOptions(Options options) {
  // The layer asks about the device that the program opens.
  if (options.device == kAutoDevice) options.device.clear();
  const CheckResult result =
      check(DecodeModule("OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450"),
            options);
  if (!result.ok()) throw std::runtime_error(result.error);
}

// Also applies the flag to `options`.
Variable VariableOf(const std::string& flag, Options& options) {
  if (flag == kVerboseFlag) return {kVerboseVariable, "1"};
  if (flag == kNoInt64Flag) return {kInt64Variable, "0"};
  for (const OptionRow& row : OptionTable()) {
    const size_t equals = flag.find('=');
    if (row.variable != nullptr && flag.substr(0, equals) == row.flag && SetOption(options, flag)) {
      return {row.variable, equals == flag.npos ? "1" : flag.substr(equals + 1)};
    }
  }
  throw std::runtime_error("the layer has no option " + Printable(flag));
}

}  // namespace

std::vector<Variable> Environment(const std::string& manifest, std::span<const std::string> flags) {
  Options options;
  std::vector<Variable> variables;
  for (const std::string& flag : flags) variables.push_back(VariableOf(flag, options));
  if (options.allow_int64 && std::ranges::count(flags, kNoInt64Flag) != 0) {
    throw std::runtime_error("--allow-int64 excludes --no-int64");
  }
  CheckOptions(options);
  CheckManifest(manifest);
  // On Windows, the loader finds the manifest's folder only by a backslash.
  std::string path = manifest;
  std::ranges::replace(path, '/', static_cast<char>(std::filesystem::path::preferred_separator));

  // First in both lists, so that the layers after it, such as validation, see the fixed code. Some
  // loaders order layers as they find them, so the path is the manifest's and not its folder's.
  // The loader ignores VK_ADD_LAYER_PATH when VK_LAYER_PATH is set.
  variables.push_back(
      WithFirstItem(std::getenv("VK_LAYER_PATH") ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", path));
  variables.push_back(WithFirstItem("VK_INSTANCE_LAYERS", kName));
  return variables;
}

}  // namespace spirv_fix_f64::layer
