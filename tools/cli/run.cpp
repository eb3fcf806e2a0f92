#include "tools/cli/run.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "spirv-fix-f64/layer.h"
#include "spirv-fix-f64/text.h"
#include "tools/cli/option_rows.h"
#include "tools/cli/parse.h"
#include "tools/cli/platform.h"

namespace spirv_fix_f64 {
namespace {

// The loader skips a layer that it cannot find without a word, and the program computes garbage.
std::string LayerFile(const char* relative) {
  const auto file = (ExecutablePath().parent_path() / relative).lexically_normal();
  if (!exists(file)) {
    throw std::runtime_error(NameOf(file) +
                             ": the Vulkan layer is missing; build and install it with the tool");
  }
  return NameOf(file);
}

void EnableLayer(std::span<const std::string> flags) {
  LayerFile(LAYER_LIBRARY);
  for (const auto& [name, value] : layer::Environment(LayerFile(LAYER_MANIFEST), flags)) {
    SetVariable(name, value);
  }
  if (IsElevated()) {
    std::fputs(
        "spirv-fix-f64: warning: with an administrator's rights, the Vulkan loader finds only "
        "layers "
        "that are in the registry; unless this one is, no shader will be fixed\n",
        stderr);
  }
}

bool TakesValue(std::string_view flag) {
  return std::ranges::any_of(OptionTable(), [&](const OptionRow& row) {
    return row.flag == flag && row.value_name != nullptr;
  });
}

// The number of words before the command or its "--".
size_t CountFlags(std::span<const std::string> arguments) {
  size_t count = 0;
  while (count < arguments.size()) {
    const std::string_view word = arguments[count];
    if (word == "--" || !word.starts_with('-')) break;
    count += TakesValue(word) ? 2 : 1;
  }
  return std::min(count, arguments.size());
}

struct Flags {
  std::vector<std::string> for_layer;
  bool verbose = false;
};

// Returns nothing if the words only asked for help.
std::optional<Flags> ReadFlags(std::span<const std::string> words) {
  Flags flags;
  CLI::App app("Runs a Vulkan program with its shaders' doubles fixed.", "spirv-fix-f64 run");
  app.footer(
      "After the options: [--] COMMAND [ARGUMENT...]\n"
      "Exit status: the command's; 127 if it is not found, 126 if it cannot be run.");
  for (const OptionRow& row : OptionTable()) {
    if (row.variable == nullptr) continue;
    AddOption(app, row, [&](const std::string& value) {
      flags.for_layer.push_back(row.value_name == nullptr ? row.flag : row.flag + ("=" + value));
    });
  }
  app.get_option("--device")->description("Fix for this --device, in place of the layer's choice");
  app.add_flag_callback(
         layer::kNoInt64Flag, [&] { flags.for_layer.emplace_back(layer::kNoInt64Flag); },
         "Do not enable shaderInt64")
      ->excludes(app.get_option("--allow-int64")
                     ->description("Enable shaderInt64 on any device that has it"));
  app.add_flag(layer::kVerboseFlag, flags.verbose,
               "Say on standard error what the layer sees and fixes");
  if (!Parse(app, {words.begin(), words.end()}, "run --help")) return std::nullopt;
  if (flags.verbose) flags.for_layer.emplace_back(layer::kVerboseFlag);
  return flags;
}

}  // namespace

int RunUnderLayer(std::span<const std::string> arguments) {
  // CLI11 never sees the command, whose words it would reinterpret.
  const std::span<const std::string> words = arguments.first(CountFlags(arguments));
  const std::optional<Flags> flags = ReadFlags(words);
  if (!flags) return 0;
  auto start = arguments.begin() + std::ssize(words);
  if (start != arguments.end() && *start == "--") ++start;
  if (start == arguments.end()) throw std::runtime_error("nothing to run: give run -- COMMAND");

  EnableLayer(flags->for_layer);
  // This process becomes the command, so nothing is left to report on it afterwards.
  if (flags->verbose) {
    std::fprintf(stderr,
                 "spirv-fix-f64: starting %s; if no more lines follow from the layer, it never saw "
                 "a Vulkan instance\n",
                 Printable(*start).c_str());
  }
  const std::error_code cause = Become({start, arguments.end()});
  std::fprintf(stderr, "spirv-fix-f64: error: cannot run %s: %s\n", Printable(*start).c_str(),
               cause.message().c_str());
  return cause == std::errc::no_such_file_or_directory ? 127 : 126;
}

}  // namespace spirv_fix_f64
