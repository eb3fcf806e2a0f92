#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_ARB_gpu_shader_int64 : require
layout(constant_id = 1) const double kScale = 2;
layout(binding = 0) buffer Values {
  dvec2 v;
  double x;
  uint64_t count;
  dmat2 m;
};

void main() {
  dvec2 pair = dvec2(kScale, 1);
  int exponent;
  double whole;
  x = frexp(x, exponent) + modf(x, whole) + dot(v, pair) + determinant(inverse(m));
  v = mix(v, v.yx, lessThan(v, pair)) * ldexp(whole, exponent);
  v = subgroupShuffle(v, 1) + subgroupAdd(float(x));
  atomicAdd(x, double(atomicAdd(count, uint64_t(x))));
}
