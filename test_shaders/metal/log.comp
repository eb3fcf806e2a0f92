#version 450
// An element-wise log over a strided buffer, in the shape that tensor libraries generate: built-ins
// and inputs copied to module-scope private variables, and results returned through pointers.
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { double source[]; };
layout(std430, binding = 1) writeonly buffer Destination { double destination[]; };
layout(std140, binding = 2) uniform Shape {
  uint count;
  uint stride;
  double scale;
} shape;

uvec3 invocation;
double element;

void Load(in uint index) { element = source[index * shape.stride]; }

void Scale(inout double value) { value *= shape.scale; }

void Apply(out double result) {
  Scale(element);
  result = log(element);
}

void Run() {
  if (invocation.x >= shape.count) return;
  Load(invocation.x);
  double result;
  Apply(result);
  destination[invocation.x] = result;
}

void main() {
  invocation = gl_GlobalInvocationID;
  Run();
}
