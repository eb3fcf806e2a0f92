// Vectors and matrices of doubles in buffers that come from a descriptor heap.
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

layout(descriptor_heap) uniform Scene { dvec3 offset; double scale; dmat3 turn; } scenes[];
layout(descriptor_heap) buffer Points { dvec3 points[]; } clouds[];

void main() {
  uint i = gl_GlobalInvocationID.x;
  clouds[1].points[i] = scenes[0].turn * exp(clouds[1].points[i] * scenes[0].scale) + scenes[0].offset;
}
