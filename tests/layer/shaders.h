// Modules for the layer's tests.
#pragma once

#include <string>

#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

// Replaces the double x with `expression`, as client.cpp expects.
inline Spirv ShaderOf(const std::string& expression, const std::string& stage = "comp") {
  return CompileGlsl(R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_float2 : require
    #extension GL_GOOGLE_include_directive : require
    #include "spirv-fix-f64/math.glsl"
    layout(buffer_reference) buffer Data { double x; };
    layout(push_constant) uniform Push { Data data; };
    layout(constant_id = 3) const double scale = 1.0lf;
    void main() {
      double x = data.x;
      data.x = )" + expression +
                         (stage == "vert" ? "; gl_PointSize = 1; }" : "; }"),
                     stage, {"--target-env", "vulkan1.2"});
}

// Needs a fix that does not exist: a derivative of a double.
inline Spirv UnfixableShader() {
  return Assemble(R"(
    OpCapability Shader
    OpCapability Float64
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main"
    OpExecutionMode %main OriginUpperLeft
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %double = OpTypeFloat 64
    %one = OpConstant %double 1
    %main = OpFunction %void None %type
    %entry = OpLabel
    %slope = OpDPdx %double %one
    OpReturn
    OpFunctionEnd)");
}

}  // namespace spirv_fix_f64::test
