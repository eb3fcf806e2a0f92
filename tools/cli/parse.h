#pragma once

#include <CLI/App.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace spirv_fix_f64 {

// Returns false once it has answered --help or --version. Throws on wrong usage, and then points
// to `help`.
inline bool Parse(CLI::App& app, const std::vector<std::string>& words, const std::string& help) {
  // On Windows, CLI11 would take the path /shaders/in.spv for an option.
  app.allow_windows_style_options(false);
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    return true;
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return false;
  } catch (const CLI::ParseError& error) {
    throw std::runtime_error(error.what() + ("; see " + help));
  }
}

}  // namespace spirv_fix_f64
