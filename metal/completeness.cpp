#include "metal/completeness.h"

#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "ir/release.h"

namespace spirv_fix_f64 {
namespace {

// SPIRV-Cross also asks for other extensions, such as that of demotion, which it then translates.
constexpr std::pair<std::string_view, std::string_view> kGlslOnly[] = {
    {"GL_AMD_gcn_shader", "AMD's clock and cube functions"},
    {"GL_AMD_shader_ballot", "AMD's subgroup operations"},
    {"GL_AMD_shader_explicit_vertex_parameter", "AMD's explicit interpolation"},
    {"GL_AMD_shader_fragment_mask", "fragment masks"},
    {"GL_ARB_shader_clock", "reading a clock"},
    {"GL_EXT_shader_realtime_clock", "reading a clock"},
    {"GL_ARB_sparse_texture2", "sparse images"},
    {"GL_EXT_fragment_shading_rate", "shading rates"},
    {"GL_QCOM_image_processing", "Qualcomm's image processing"},
    {"GL_QCOM_image_processing2", "Qualcomm's image processing"}};

constexpr std::pair<std::string_view, std::string_view> kPlaceholders[] = {
    {"depth1d_unsupported_by_metal<", "a 1D depth image"},
    {"depth3d_unsupported_by_metal<", "a 3D depth image"},
    {"unknown_texture_type<", "a rectangle image"},
    {"unknown_depth_texture_type<", "a depth image of this dimension"}};

[[noreturn]] void Refuse(std::string_view what) {
  throw std::runtime_error("SPIRV-Cross cannot translate " + std::string(what));
}

// The rest of the line that has `marker`.
std::optional<std::string> After(std::string_view marker, const std::string& source) {
  const size_t found = source.find(marker);
  if (found == std::string::npos) return std::nullopt;
  const size_t begin = found + marker.size();
  return source.substr(begin, source.find('\n', begin) - begin);
}

void CheckBuiltIns(const std::string& source) {
  // No name of the user's begins with gl_.
  if (const auto number = After("gl_BuiltIn_", source)) {
    Refuse("the built-in " + OperandName(SPV_OPERAND_TYPE_BUILT_IN, std::stoul(*number)));
  }
  if (const auto declaration = After("unsupported-built-in-type ", source)) {
    const size_t name = declaration->find_first_not_of("(&");
    Refuse("the built-in " +
           declaration->substr(name, declaration->find_first_of(" )[;", name) - name));
  }
  if (source.find("unsupported-built-in") != std::string::npos) Refuse("a built-in of this stage");
}

}  // namespace

void CheckComplete(const std::string& source) {
  if (auto what = After("// unimplemented ", source)) {
    if (what->starts_with("op ")) {
      *what += " (" + OpcodeName(spv::Op(std::stoul(what->substr(3)))) + ")";
    }
    Refuse(*what);
  }
  CheckBuiltIns(source);
  for (const auto& [placeholder, what] : kPlaceholders) {
    if (source.find(placeholder) != std::string::npos) Refuse(what);
  }
}

void CheckExtension(const std::string& extension) {
  for (const auto& [name, what] : kGlslOnly) {
    if (name == extension) Refuse(std::string(what) + " (" + extension + ")");
  }
}

}  // namespace spirv_fix_f64
