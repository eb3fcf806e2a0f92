// The functions that Slang expands or narrows. A specialization constant picks one.
[[vk::binding(0)]] StructuredBuffer<double2> inputs;
[[vk::binding(1)]] RWStructuredBuffer<double> outputs;
[[vk::constant_id(0)]] const int which = 0;

[Differentiable] double Exp2(double x) { return exp2(x); }
[Differentiable] double Log2(double x) { return log2(x); }
[Differentiable] double Log10(double x) { return log10(x); }
[Differentiable] double Radians(double x) { return radians(x); }
[Differentiable] double Degrees(double x) { return degrees(x); }
[Differentiable] double SineOfDegrees(double x) { return sin(radians(x)); }
[Differentiable] double2 Exp2s(double2 x) { return exp2(x); }
[Differentiable] double2 Log2s(double2 x) { return log2(x); }
[Differentiable] double2 Log10s(double2 x) { return log10(x); }
[Differentiable] double2 Angles(double2 x) { return radians(x); }

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  double2 v = inputs[id.x];
  double x = v.x, y = v.y, result = 0;
  var pair = diffPair(x, 0.0l);
  switch (which) {
    case 0: result = log10(x); break;
    case 1: result = exp10(x); break;
    case 2: result = sinpi(x); break;
    case 3: result = cospi(x); break;
    case 4: result = tanpi(x); break;
    case 5: result = exp2(x); break;
    case 6: result = log10(v).x; break;
    case 7: result = exp10(v).x; break;
    case 8: result = sinpi(v).x; break;
    case 9: result = cospi(v).x; break;
    case 10: result = tanpi(v).x; break;
    case 11: result = exp2(v).x; break;

    // The optimizer merges these constants with Slang's.
    case 12: result = 20 * log10(x); break;
    case 13: result = log10(x) / 3; break;
    case 14: result = exp10(-x); break;
    case 15: result = exp10(x / 10); break;
    case 16: result = sinpi(2 * x); break;
    case 17: result = log10(x) + log10(y); break;
    case 18: result = ldexp(x, y); break;

    case 19: result = fwd_diff(Exp2)(diffPair(x, y)).d; break;
    case 20: result = fwd_diff(Log2)(diffPair(x, y)).d; break;
    case 21: result = fwd_diff(Log10)(diffPair(x, y)).d; break;
    case 22: result = fwd_diff(Radians)(diffPair(x, y)).d; break;
    case 23: result = fwd_diff(Degrees)(diffPair(x, y)).d; break;
    case 24: bwd_diff(Exp2)(pair, y); result = pair.d; break;
    case 25: bwd_diff(Log2)(pair, y); result = pair.d; break;
    case 26: bwd_diff(Log10)(pair, y); result = pair.d; break;
    case 27: bwd_diff(Radians)(pair, y); result = pair.d; break;
    case 28: bwd_diff(Degrees)(pair, y); result = pair.d; break;
    case 29: result = fwd_diff(Exp2s)(diffPair(v, v.yx)).d.x; break;
    case 30: result = fwd_diff(Log2s)(diffPair(v, v.yx)).d.x; break;
    case 31: result = fwd_diff(Log10s)(diffPair(v, v.yx)).d.x; break;
    case 32: result = fwd_diff(Angles)(diffPair(v, v.yx)).d.x; break;
    case 33: result = fwd_diff(SineOfDegrees)(diffPair(x, 1.0l)).d; break;

    // The programmer's own floats.
    case 34: result = sin(y * 3.14159265); break;
    case 35: result = exp(float(x)); break;
  }
  outputs[id.x] = result;
}
