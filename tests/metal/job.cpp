#include "tests/metal/job.h"

#include <algorithm>
#include <list>
#include <sstream>

#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

Spirv CompileKernel(const std::string& source, const std::vector<std::string>& flags) {
  return CompileGlsl(R"(#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#include "spirv-fix-f64/math.glsl"
layout(local_size_x = 64) in;
)" + source,
                     "comp", flags);
}

std::vector<Bytes> RunOnVulkan(const Driver& driver, const Spirv& module, const Job& job) {
  const Device& device = Open(driver);
  std::list<Buffer> buffers;
  Arguments arguments = {.push_constants = job.push_constants};
  for (const Bytes& bytes : job.buffers) {
    const auto binding = static_cast<uint32_t>(buffers.size());
    arguments.buffers.push_back({0, binding, &buffers.emplace_back(device, bytes)});
  }
  const Shader shader = {.code = module, .specialization = job.specialization};
  if (job.side == 0) {
    ComputePipeline(device, shader).Run(arguments, job.groups);
  } else {
    static const Spirv cover = CompileGlsl(R"(#version 450
void main() { gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, 0, 1); })",
                                           "vert");
    buffers.push_back(Draw(device, {{cover}, shader, arguments, job.side, job.side}));
  }
  std::vector<Bytes> results;
  results.reserve(buffers.size());
  for (const Buffer& buffer : buffers) results.push_back(buffer.Read<std::byte>());
  return results;
}

std::string FirstDifference(const std::vector<Bytes>& actual, const std::vector<Bytes>& expected) {
  if (actual.size() != expected.size()) return "the number of buffers differs";
  for (size_t binding = 0; binding < actual.size(); ++binding) {
    const auto ours = Unpack<uint32_t>(actual[binding]);
    const auto theirs = Unpack<uint32_t>(expected[binding]);
    if (ours.size() != theirs.size()) return "the sizes differ";
    const auto [our, their] = std::ranges::mismatch(ours, theirs);
    if (our == ours.end()) continue;
    std::ostringstream text;
    text << "binding " << binding << ", byte " << (our - ours.begin()) * 4 << ": " << std::hex
         << std::showbase << *our << " instead of " << *their;
    return text.str();
  }
  return "";
}

}  // namespace spirv_fix_f64::test
