#include "metal/coherence.h"

#include <sstream>
#include <string_view>

namespace spirv_fix_f64 {
namespace {

constexpr std::string_view kDevice = "device ";
constexpr std::string_view kCoherent = "coherent ";

// No name in the source is `device`, though one may end with it.
void AddQualifiers(std::string& line) {
  for (size_t at = line.find(kDevice); at != std::string::npos; at = line.find(kDevice, at + 1)) {
    const std::string_view before(line.data(), at);
    const bool starts_word = at == 0 || std::string_view(" (<").find(before.back()) != before.npos;
    if (!starts_word || before.ends_with(kCoherent)) continue;
    line.insert(at, kCoherent);
    at += kCoherent.size();
  }
}

}  // namespace

std::string MakeBuffersCoherent(const std::string& source) {
  std::istringstream lines(source);
  std::string result;
  // SPIRV-Cross's own templates overload on each address space, and stay as they are.
  bool is_in_template = false;
  for (std::string line; std::getline(lines, line);) {
    is_in_template |= line.starts_with("template");
    if (!is_in_template) AddQualifiers(line);
    const bool is_indented = line.starts_with(' ');
    if (!is_indented && (line.ends_with('}') || line.ends_with(';'))) is_in_template = false;
    result.append(line).append("\n");
  }
  return result;
}

}  // namespace spirv_fix_f64
