#include "metal/interface.h"

#include <algorithm>
#include <iomanip>
#include <map>
#include <set>
#include <spirv_msl.hpp>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace spirv_fix_f64 {
namespace {

using spirv_cross::CompilerMSL;
using spirv_cross::join;
using spirv_cross::SPIRType;

constexpr uint32_t kNoIndex = ~0u;
constexpr uint32_t kBufferCount = 31;

// The buffers that SPIRV-Cross adds, by their names in the source.
constexpr std::pair<std::string_view, std::string_view> kAuxiliaryBuffers[] = {
    {"spvBufferSizeConstants", "an array of uint, with the sizes below"},
    {"spvIndirectParams", "the control points in a patch and the number of patches, as uints"},
    {"spvIn", "the control points that the previous stage wrote"},
    {"spvPatchIn", "the per-patch values that the previous stage wrote"},
    {"spvOut", "receives the control points"},
    {"spvPatchOut", "receives the per-patch values"},
    {"spvTessLevel", "the tessellation factors"},
};

struct Row {
  std::string vulkan;
  std::string metal;
  std::string name;
};

std::string Name(const CompilerMSL& compiler, uint32_t id) {
  const std::string& name = compiler.get_name(id);
  return name.empty() ? compiler.get_name(compiler.get_type_from_variable(id).self) : name;
}

std::string Binding(const CompilerMSL& compiler, uint32_t id) {
  if (compiler.get_storage_class(id) == spv::StorageClassPushConstant) return "push constants";
  return join("set ", compiler.get_decoration(id, spv::DecorationDescriptorSet), ", binding ",
              compiler.get_decoration(id, spv::DecorationBinding));
}

std::string Indices(const CompilerMSL& compiler, uint32_t id) {
  const SPIRType& type = compiler.get_type_from_variable(id);
  const bool is_unsized = !type.array.empty() && type.array.back() == 0;
  const bool is_combined = type.basetype == SPIRType::SampledImage;
  const auto index = [&](std::string_view table, uint32_t number) {
    return join(is_unsized ? "buffer" : std::string(table), "(", number, ")");
  };
  std::string text = index(is_combined || type.basetype == SPIRType::Image ? "texture"
                           : type.basetype == SPIRType::Sampler            ? "sampler"
                                                                           : "buffer",
                           compiler.get_automatic_msl_resource_binding(id));
  // Beside a plain image, the second index is of the buffer that serves its atomics.
  if (const uint32_t second = compiler.get_automatic_msl_resource_binding_secondary(id);
      second != kNoIndex) {
    text += ", " + index(is_combined ? "sampler" : "buffer", second);
  }
  return type.array.empty() || is_unsized ? text : text + " onwards";
}

// In the order of sets and bindings. Variables that share a binding share its indices.
std::vector<uint32_t> UsedResources(const CompilerMSL& compiler) {
  const spirv_cross::ShaderResources all = compiler.get_shader_resources();
  std::vector<uint32_t> used;
  for (const auto* kind :
       {&all.uniform_buffers, &all.storage_buffers, &all.push_constant_buffers, &all.sampled_images,
        &all.separate_images, &all.separate_samplers, &all.storage_images, &all.subpass_inputs,
        &all.acceleration_structures}) {
    for (const spirv_cross::Resource& resource : *kind) {
      if (compiler.get_automatic_msl_resource_binding(resource.id) != kNoIndex) {
        used.push_back(resource.id);
      }
    }
  }
  std::ranges::sort(used, {}, [&](uint32_t id) { return BindingOrder(compiler, id); });
  return used;
}

std::vector<Row> ResourceRows(const CompilerMSL& compiler, std::string_view source) {
  std::vector<Row> rows;
  std::vector<Row> sizes;
  for (const uint32_t id : UsedResources(compiler)) {
    const std::string binding = Binding(compiler, id);
    if (rows.empty() || rows.back().vulkan != binding ||
        compiler.get_type_from_variable(id).basetype != SPIRType::Struct) {
      rows.push_back({binding, Indices(compiler, id), Name(compiler, id)});
    }
    if (compiler.buffer_requires_array_length(id)) {
      sizes.push_back(
          {"",
           join("spvBufferSizeConstants[", compiler.get_automatic_msl_resource_binding(id), "]",
                compiler.get_type_from_variable(id).array.empty() ? "" : " onwards"),
           "the size in bytes of " + binding});
    }
  }
  for (const auto& [name, purpose] : kAuxiliaryBuffers) {
    const std::string parameter = std::string(" ").append(name).append(" [[");
    const size_t found = source.find(parameter);
    if (found == std::string_view::npos) continue;
    const std::string_view attribute = source.substr(found + parameter.size());
    rows.push_back({"added for Metal", std::string(attribute.substr(0, attribute.find(']'))),
                    std::string(name).append(": ").append(purpose)});
  }
  rows.insert(rows.end(), sizes.begin(), sizes.end());
  return rows;
}

void AddConstantRows(const CompilerMSL& compiler, std::span<const SplitConstant> split_constants,
                     const MovedConstants& moved, std::vector<Row>& rows) {
  std::map<uint32_t, Row> by_id;
  for (const auto& [id, index] : compiler.get_specialization_constants()) {
    const uint32_t number = moved.contains(index) ? moved.at(index) : index;
    // Metal takes no function constant for the size of an array.
    const std::string& macro = compiler.get_constant(id).specialization_constant_macro_name;
    by_id[number] = {join("constant ", number),
                     macro.empty() ? join("function_constant(", index, ")") : "macro " + macro,
                     compiler.get_name(id)};
  }
  for (const auto& [low, high] : split_constants) {
    if (by_id.contains(low)) by_id[low].name = "the low 32 bits of a 64-bit number, as a uint";
    if (by_id.contains(high)) {
      by_id[high].vulkan = join("constant ", low);
      by_id[high].name = "the high 32 bits of a 64-bit number, as a uint";
    }
  }
  for (const auto& [number, row] : by_id) rows.push_back(row);
}

void CheckBufferIndices(std::string_view source) {
  constexpr std::string_view kAttribute = "[[buffer(";
  std::set<unsigned long> taken;
  for (size_t at = source.find(kAttribute); at != std::string_view::npos;
       at = source.find(kAttribute, at + 1)) {
    const auto index = std::stoul(std::string(source.substr(at + kAttribute.size(), 10)));
    if (index >= kBufferCount || !taken.insert(index).second) {
      throw std::runtime_error(
          join("the entry point uses more buffers than the ", kBufferCount, " that Metal allows"));
    }
  }
}

// Metal takes this from the host, where SPIR-V has it in the module.
std::string ThreadgroupSize(const CompilerMSL& compiler) {
  spirv_cross::SpecializationConstant axes[3];
  const uint32_t builtin =
      compiler.get_work_group_size_specialization_constants(axes[0], axes[1], axes[2]);
  std::string text;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    if (axis > 0) text += " x ";
    if (axes[axis].id != 0) {
      text += join(compiler.get_constant(axes[axis].id).scalar(), " (or constant ",
                   axes[axis].constant_id, ")");
    } else {
      text += join(builtin != 0
                       ? compiler.get_constant(builtin).scalar(0, axis)
                       : compiler.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis));
    }
  }
  return text;
}

}  // namespace

std::tuple<bool, uint32_t, uint32_t, uint32_t> BindingOrder(const CompilerMSL& compiler,
                                                            uint32_t variable) {
  return {compiler.get_storage_class(variable) == spv::StorageClassPushConstant,
          compiler.get_decoration(variable, spv::DecorationDescriptorSet),
          compiler.get_decoration(variable, spv::DecorationBinding), variable};
}

std::string DescribeInterface(const CompilerMSL& compiler, std::string_view source,
                              std::span<const SplitConstant> split_constants,
                              const MovedConstants& moved) {
  CheckBufferIndices(source);
  const CompilerMSL::Options& options = compiler.get_msl_options();
  const auto [name, model] = compiler.get_entry_points_and_stages().front();
  std::ostringstream out;
  out << "// Written by spirv-fix-f64 in Metal Shading Language " << options.msl_version / 10000
      << '.' << options.msl_version / 100 % 100 << " for " << (options.is_ios() ? "iOS" : "macOS")
      << ".\n// Function: " << compiler.get_cleansed_entry_point_name(name, model) << '\n';
  if (model == spv::ExecutionModelGLCompute || model == spv::ExecutionModelTaskEXT ||
      model == spv::ExecutionModelMeshEXT) {
    out << "// Threads per threadgroup: " << ThreadgroupSize(compiler) << '\n';
  }

  std::vector<Row> rows = ResourceRows(compiler, source);
  AddConstantRows(compiler, split_constants, moved, rows);
  if (!rows.empty()) {
    rows.insert(rows.begin(), {"Vulkan", "Metal", "Name"});
    size_t vulkan_width = 0;
    size_t metal_width = 0;
    for (const Row& row : rows) {
      vulkan_width = std::max(vulkan_width, row.vulkan.size() + 2);
      metal_width = std::max(metal_width, row.metal.size() + 2);
    }
    out << "//\n" << std::left;
    for (const Row& row : rows) {
      out << "// " << std::setw(static_cast<int>(vulkan_width)) << row.vulkan
          << std::setw(row.name.empty() ? 0 : static_cast<int>(metal_width)) << row.metal
          << row.name << '\n';
    }
  }
  out << '\n';
  return out.str();
}

}  // namespace spirv_fix_f64
