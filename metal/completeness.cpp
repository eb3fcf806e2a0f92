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
    {"unknown_depth_texture_type<", "a depth image of this dimension"},
    {"threadgroup device ", "a workgroup variable that is an address"},
    {">*)spvBufferAlias", "arrays of buffers that share a binding"}};

[[noreturn]] void Refuse(std::string_view what) {
  throw std::runtime_error("SPIRV-Cross cannot translate " + std::string(what));
}

bool Has(const std::string& source, std::string_view text) {
  return source.find(text) != std::string::npos;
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
  if (Has(source, "unsupported-built-in")) Refuse("a built-in of this stage");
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
    if (Has(source, placeholder)) Refuse(what);
  }
}

void CheckStage(const spirv_cross::CompilerMSL& compiler, const std::string& source) {
  const spv::ExecutionModel stage = compiler.get_execution_model();
  const bool is_mesh = stage == spv::ExecutionModelMeshEXT;
  if (!is_mesh && stage != spv::ExecutionModelVertex &&
      stage != spv::ExecutionModelTessellationEvaluation) {
    return;
  }
  const auto writes = [&](spv::BuiltIn built_in) {
    return compiler.has_active_builtin(built_in, spv::StorageClassOutput);
  };
  if (writes(spv::BuiltInCullDistance)) Refuse("cull distances, which Metal lacks");
  if (is_mesh && !writes(spv::BuiltInPosition)) Refuse("a mesh shader that gives no position");
  if (!is_mesh && writes(spv::BuiltInPosition) && compiler.get_is_rasterization_disabled()) {
    Refuse(
        "a stage that gives a position and also writes memory, in this version of MSL; use "
        "--msl-version 2.2 or later");
  }
  if (Has(source, ".gl_in.size()") && !Has(source, "patch_control_point<")) {
    Refuse("the built-in PatchVertices in a stage that reads no control point");
  }
}

void CheckImageAtomic(const spirv_cross::CompilerMSL& compiler, const spirv_cross::SPIRType& type) {
  if (compiler.get_msl_options().supports_msl_version(3, 1)) return;
  if (type.image.arrayed || type.image.dim == spv::Dim3D || type.image.dim == spv::DimCube) {
    Refuse(
        "an atomic on an image with layers or depth, in this version of MSL; use --msl-version 3.1 "
        "or later");
  }
}

void CheckExtension(const std::string& extension) {
  for (const auto& [name, what] : kGlslOnly) {
    if (name == extension) Refuse(std::string(what) + " (" + extension + ")");
  }
}

}  // namespace spirv_fix_f64
