#pragma once

#include <CLI/App.hpp>
#include <functional>
#include <string>

#include "spirv-fix-f64/option_table.h"

namespace spirv_fix_f64 {

// `set` gets the option's value, which is "1" for a switch.
inline CLI::Option* AddOption(CLI::App& app, const OptionRow& row,
                              const std::function<void(const std::string&)>& set) {
  if (row.value_name == nullptr)
    return app.add_flag_callback(row.flag, [set] { set("1"); }, row.help);
  return app.add_option_function<std::string>(row.flag, set, row.help)->type_name(row.value_name);
}

}  // namespace spirv_fix_f64
