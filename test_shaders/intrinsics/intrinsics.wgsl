// Every function that naga takes f64 for, each as an entry point.
@group(0) @binding(0) var<storage> inputs: array<f64>;
@group(0) @binding(1) var<storage, read_write> outputs: array<f64>;

var<private> x: f64;
var<private> y: f64;
var<private> z: f64;
var<private> u: vec3<f64>;
var<private> v: vec3<f64>;
var<private> m: mat2x2<f64>;

struct Id { @builtin(global_invocation_id) id: vec3u }

fn load(i: Id) -> u32 {
    x = inputs[3 * i.id.x];
    y = inputs[3 * i.id.x + 1];
    z = inputs[3 * i.id.x + 2];
    u = vec3(x, y, z);
    v = vec3(z, x, y);
    m = mat2x2(y, x, z, 20lf);
    return i.id.x;
}

@compute @workgroup_size(64) fn of_sin(i: Id) { let n = load(i); outputs[n] = sin(x); }
@compute @workgroup_size(64) fn of_cos(i: Id) { let n = load(i); outputs[n] = cos(x); }
@compute @workgroup_size(64) fn of_tan(i: Id) { let n = load(i); outputs[n] = tan(x); }
@compute @workgroup_size(64) fn of_asin(i: Id) { let n = load(i); outputs[n] = asin(x); }
@compute @workgroup_size(64) fn of_acos(i: Id) { let n = load(i); outputs[n] = acos(x); }
@compute @workgroup_size(64) fn of_atan(i: Id) { let n = load(i); outputs[n] = atan(x); }
@compute @workgroup_size(64) fn of_sinh(i: Id) { let n = load(i); outputs[n] = sinh(x); }
@compute @workgroup_size(64) fn of_cosh(i: Id) { let n = load(i); outputs[n] = cosh(x); }
@compute @workgroup_size(64) fn of_tanh(i: Id) { let n = load(i); outputs[n] = tanh(x); }
@compute @workgroup_size(64) fn of_exp(i: Id) { let n = load(i); outputs[n] = exp(x); }
@compute @workgroup_size(64) fn of_exp2(i: Id) { let n = load(i); outputs[n] = exp2(x); }
@compute @workgroup_size(64) fn of_log(i: Id) { let n = load(i); outputs[n] = log(x); }
@compute @workgroup_size(64) fn of_log2(i: Id) { let n = load(i); outputs[n] = log2(x); }
@compute @workgroup_size(64) fn of_radians(i: Id) { let n = load(i); outputs[n] = radians(x); }
@compute @workgroup_size(64) fn of_degrees(i: Id) { let n = load(i); outputs[n] = degrees(x); }
@compute @workgroup_size(64) fn of_sqrt(i: Id) { let n = load(i); outputs[n] = sqrt(x); }
@compute @workgroup_size(64) fn of_pow(i: Id) { let n = load(i); outputs[n] = pow(y, z); }
@compute @workgroup_size(64) fn of_abs(i: Id) { let n = load(i); outputs[n] = abs(z); }
@compute @workgroup_size(64) fn of_sign(i: Id) { let n = load(i); outputs[n] = sign(z); }
@compute @workgroup_size(64) fn of_floor(i: Id) { let n = load(i); outputs[n] = floor(z); }
@compute @workgroup_size(64) fn of_ceil(i: Id) { let n = load(i); outputs[n] = ceil(z); }
@compute @workgroup_size(64) fn of_trunc(i: Id) { let n = load(i); outputs[n] = trunc(z); }
@compute @workgroup_size(64) fn of_min(i: Id) { let n = load(i); outputs[n] = min(y, z); }
@compute @workgroup_size(64) fn of_max(i: Id) { let n = load(i); outputs[n] = max(y, z); }
@compute @workgroup_size(64) fn of_clamp(i: Id) { let n = load(i); outputs[n] = clamp(z, x, y); }
@compute @workgroup_size(64) fn of_step(i: Id) { let n = load(i); outputs[n] = step(y, z); }
@compute @workgroup_size(64) fn of_smoothstep(i: Id) { let n = load(i); outputs[n] = smoothstep(x, y, z); }
@compute @workgroup_size(64) fn of_fma(i: Id) { let n = load(i); outputs[n] = fma(x, y, z); }
@compute @workgroup_size(64) fn of_length(i: Id) { let n = load(i); outputs[n] = length(u); }
@compute @workgroup_size(64) fn of_distance(i: Id) { let n = load(i); outputs[n] = distance(u, v); }
@compute @workgroup_size(64) fn of_normalize(i: Id) { let n = load(i); outputs[n] = normalize(u).y; }
@compute @workgroup_size(64) fn of_dot(i: Id) { let n = load(i); outputs[n] = dot(u, v); }
@compute @workgroup_size(64) fn of_cross(i: Id) { let n = load(i); outputs[n] = cross(u, v).x; }
@compute @workgroup_size(64) fn of_reflect(i: Id) { let n = load(i); outputs[n] = reflect(u, v).x; }
@compute @workgroup_size(64) fn of_refract(i: Id) { let n = load(i); outputs[n] = refract(normalize(u), normalize(v), x).x; }
@compute @workgroup_size(64) fn of_determinant(i: Id) { let n = load(i); outputs[n] = determinant(m); }
@compute @workgroup_size(64) fn of_asinh(i: Id) { let n = load(i); outputs[n] = asinh(x); }
@compute @workgroup_size(64) fn of_acosh(i: Id) { let n = load(i); outputs[n] = acosh(y); }
@compute @workgroup_size(64) fn of_atanh(i: Id) { let n = load(i); outputs[n] = atanh(x); }
@compute @workgroup_size(64) fn of_atan2(i: Id) { let n = load(i); outputs[n] = atan2(y, z); }
@compute @workgroup_size(64) fn of_inversesqrt(i: Id) { let n = load(i); outputs[n] = inverseSqrt(x); }
@compute @workgroup_size(64) fn of_roundEven(i: Id) { let n = load(i); outputs[n] = round(z); }
@compute @workgroup_size(64) fn of_fract(i: Id) { let n = load(i); outputs[n] = fract(z); }
@compute @workgroup_size(64) fn of_fmod(i: Id) { let n = load(i); outputs[n] = z % x; }
@compute @workgroup_size(64) fn of_modf(i: Id) { let n = load(i); outputs[n] = modf(z).fract; }
@compute @workgroup_size(64) fn of_ldexp(i: Id) { let n = load(i); outputs[n] = ldexp(x, i32(z)); }
@compute @workgroup_size(64) fn of_mix(i: Id) { let n = load(i); outputs[n] = mix(y, z, x); }
@compute @workgroup_size(64) fn of_saturate(i: Id) { let n = load(i); outputs[n] = saturate(z); }
@compute @workgroup_size(64) fn of_faceforward(i: Id) { let n = load(i); outputs[n] = faceForward(u, v, u).x; }
@compute @workgroup_size(64) fn of_transpose(i: Id) { let n = load(i); outputs[n] = transpose(m)[0][1]; }
@compute @workgroup_size(64) fn of_product(i: Id) { let n = load(i); outputs[n] = (m * vec2(x, y)).x; }
