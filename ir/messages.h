#pragma once

#include <spirv-tools/libspirv.hpp>
#include <string>
#include <vector>

namespace spirv_fix_f64 {

// Keeps what SPIRV-Tools and the passes tell a consumer, each message on one line.
struct Messages {
  // Refers to this object.
  spvtools::MessageConsumer Consumer();

  // The first one: those that follow are its consequences.
  std::string error;
  spv_position_t error_position = {};
  std::vector<std::string> warnings;
};

}  // namespace spirv_fix_f64
