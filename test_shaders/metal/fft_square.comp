#version 450
// Squares 8,192-bit integers, one in each workgroup, as prime-search programs do: an FFT of their
// 16-bit digits, a square of each point, the inverse FFT, and a carry step on 32-bit atomics.
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

const uint kThreads = 64;
const uint kLog2Points = 10;
const uint kPoints = 1 << kLog2Points;
const uint kInputWords = kPoints / 4;
const uint kOutputWords = kPoints / 2;
const double kWordBase = 4294967296.0LF;
const double kPi = 3.14159265358979323846LF;

layout(local_size_x = kThreads) in;
// The least significant word comes first.
layout(std430, binding = 0) readonly buffer Numbers { uint numbers[]; };
// These two start as zeros.
layout(std430, binding = 1) coherent buffer Squares { uint squares[]; };
// The bits of a float: the largest distance of a point from a whole number.
layout(std430, binding = 2) coherent buffer RoundOff { uint round_off; };

shared dvec2 points[kPoints];

dvec2 Multiply(dvec2 a, dvec2 b) { return dvec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// The forward transform leaves the points in bit-reversed order, and the inverse takes them so.
void Transform(bool is_inverse) {
  for (uint stage = 0; stage < kLog2Points; ++stage) {
    uint span = is_inverse ? 1u << stage : kPoints >> (stage + 1);
    for (uint pair = gl_LocalInvocationID.x; pair < kPoints / 2; pair += kThreads) {
      uint k = pair & (span - 1);
      uint first = 2 * pair - k;
      double angle = (is_inverse ? kPi : -kPi) * double(k) / double(span);
      dvec2 twiddle = dvec2(cos(angle), sin(angle));
      dvec2 a = points[first];
      dvec2 b = points[first + span];
      if (is_inverse) b = Multiply(b, twiddle);
      points[first] = a + b;
      points[first + span] = is_inverse ? a - b : Multiply(a - b, twiddle);
    }
    barrier();
  }
}

// Whoever makes a word wrap carries into the next, so the order of the threads does not matter.
void AddAt(uint word, uint amount) {
  for (; amount != 0 && word < kOutputWords; ++word) {
    uint before = atomicAdd(squares[gl_WorkGroupID.x * kOutputWords + word], amount);
    amount = before + amount < before ? 1 : 0;
  }
}

// A digit of the square is below 2^41, and below 2^57 once it is aligned to a word.
void Carry(uint digit) {
  double inexact = points[digit].x / kPoints;
  // With roundEven, lavapipe leaves fractions in the result.
  double whole = floor(inexact + 0.5);
  atomicMax(round_off, floatBitsToUint(float(abs(inexact - whole))));
  double aligned = whole * double(1u << 16 * (digit & 1));
  double high = floor(aligned / kWordBase);
  AddAt(digit / 2, uint(aligned - high * kWordBase));
  AddAt(digit / 2 + 1, uint(high));
}

void main() {
  for (uint i = gl_LocalInvocationID.x; i < kPoints; i += kThreads) {
    uint word = i / 2 < kInputWords ? numbers[gl_WorkGroupID.x * kInputWords + i / 2] : 0;
    points[i] = dvec2((word >> 16 * (i & 1)) & 0xFFFF, 0);
  }
  barrier();
  for (int pass = 0; pass < 2; ++pass) {
    Transform(pass == 1);
    for (uint i = gl_LocalInvocationID.x; i < kPoints; i += kThreads) {
      if (pass == 0) {
        points[i] = Multiply(points[i], points[i]);
      } else {
        Carry(i);
      }
    }
    barrier();
  }
}
