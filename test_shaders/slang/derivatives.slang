// The expression CALL, in the doubles x and y, with its derivatives by both modes of autodiff.
import spirv_fix_f64.math;

struct Results {
  double value;
  double forward_x;
  double forward_y;
  double backward_x;
  double backward_y;
  double second_x;
  double backward_second_x;
  double backward_second_y;
}

[[vk::binding(0)]] StructuredBuffer<double2> inputs;
[[vk::binding(1)]] RWStructuredBuffer<Results> outputs;

[Differentiable]
double call(double x, double y) { return CALL; }

[Differentiable]
double slope(double x, double y) {
  return fwd_diff(call)(diffPair(x, 1.0l), diffPair(y, 0.0l)).d;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  double x = inputs[thread.x].x, y = inputs[thread.x].y;
  var pair_x = diffPair(x);
  var pair_y = diffPair(y);
  bwd_diff(call)(pair_x, pair_y, 1.0l);
  var second_x = diffPair(x);
  var second_y = diffPair(y);
  bwd_diff(slope)(second_x, second_y, 1.0l);
  outputs[thread.x] = {call(x, y), slope(x, y),
                       fwd_diff(call)(diffPair(x, 0.0l), diffPair(y, 1.0l)).d, pair_x.d, pair_y.d,
                       fwd_diff(slope)(diffPair(x, 1.0l), diffPair(y, 0.0l)).d, second_x.d,
                       second_y.d};
}
