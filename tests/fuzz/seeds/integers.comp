#version 450
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_buffer_reference : require
layout(constant_id = 0) const int64_t kOffset = -5000000000l;
layout(buffer_reference) buffer Pointer { u64vec3 values[]; };
layout(binding = 0) uniform In { uint64_t address; i64vec3 v; int i; };
layout(binding = 1) buffer Out { i64vec3 quotient; float f; double d; };

void main() {
  u64vec3 x = Pointer(address + 32).values[i];
  quotient = clamp(v / i64vec3(x >> i), kOffset, v[i] % 7);
  f = float(x.y * x.z);
  d = x.x < uint64_t(f) ? double(v.y) : uint64BitsToDouble(x.z);
}
