// Rounds a double to bfloat16 and to both 8-bit floats, and takes exp of the first.
#version 460
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

layout(local_size_x = 1) in;
layout(binding = 0) buffer In { double inputs[]; };
layout(binding = 1) buffer Out { double outputs[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  double x = inputs[i];
  outputs[4 * i] = double(bfloat16_t(x));
  outputs[4 * i + 1] = double(floate4m3_t(x));
  outputs[4 * i + 2] = double(floate5m2_t(x));
  outputs[4 * i + 3] = exp(double(bfloat16_t(x)));
}
