#version 450
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"
spirv_instruction(set = "GLSL.std.450", id = 75) uint64_t Msb(uint64_t x);
spirv_instruction(id = 201) uint64_t Insert(uint64_t base, uint64_t field, int offset, int count);
spirv_instruction(id = 205) uvec2 Count(u64vec2 x);
layout(binding = 0) buffer Values {
  dvec2 v;
  u64vec2 bits;
};

void main() {
  [[unroll]] for (int i = 0; i < 2; ++i) v = pow(v, dvec2(2, 0.5)) + exp(1.0lf);
  v.x = double(atan(float(v.x), 2.0));
  bits.x = Insert(Msb(bits.x), Count(bits).y, 3, 40);
}
