#include "ir/messages.h"

#include <string_view>

namespace spirv_fix_f64 {
namespace {

// The validator quotes whole instructions, which can hold a source file.
constexpr size_t kMaxMessageBytes = 2000;

std::string OneLine(std::string_view message) {
  std::string line;
  for (const char c : message.substr(0, kMaxMessageBytes)) {
    const bool is_space = c == ' ' || c == '\n';
    if (!is_space || !line.ends_with(' ')) line += is_space ? ' ' : c;
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace

spvtools::MessageConsumer Messages::Consumer() {
  return [this](spv_message_level_t level, const char*, const spv_position_t& position,
                const char* message) {
    if (level == SPV_MSG_WARNING) warnings.push_back(OneLine(message));
    if (level > SPV_MSG_ERROR || !error.empty()) return;
    error = OneLine(message);
    error_position = position;
  };
}

}  // namespace spirv_fix_f64
