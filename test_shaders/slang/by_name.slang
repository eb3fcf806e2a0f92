// Gives the function NAME, of ARITY arguments of type TYPE, straight to fwd_diff and bwd_diff.
import spirv_fix_f64.math;

#if ARITY == 1
#define ARGUMENTS(x, y) x
#else
#define ARGUMENTS(x, y) x, y
#endif

// A shader may have names like those that the module has for its own use.
struct Dual {}
double erf_forward(DifferentialPair<double> x) { return 0; }

[[vk::binding(0)]] StructuredBuffer<double2> inputs;
[[vk::binding(1)]] RWStructuredBuffer<double> outputs;

double last(double x) { return x; }
double last(double2 x) { return x.y; }
double last(double2x2 x) { return x[1][1]; }
double last(float x) { return double(x); }
double last(float2 x) { return double(x.y); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
  var x = diffPair(TYPE(inputs[0].x), TYPE(1));
  var y = diffPair(TYPE(inputs[0].y), TYPE(0));
  let forward = fwd_diff(NAME)(ARGUMENTS(x, y));
  bwd_diff(NAME)(ARGUMENTS(x, y), TYPE(1));
  outputs[0] = last(forward.p);
  outputs[1] = last(forward.d);
  outputs[2] = last(x.d);
}
