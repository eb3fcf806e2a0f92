// Code with no doubles, whose results the translation must leave as they are.

struct Pair { a: i32, b: vec2<u32> }

@group(0) @binding(0) var<storage, read> inputs: array<u32>;
@group(0) @binding(1) var<storage, read_write> outputs: array<u32>;
var<private> next: u32;
var<workgroup> count: atomic<i32>;
var<workgroup> tile: array<u32, 8>;

const TABLE = array(3, -5, 7, 11);

fn put(value: u32) { outputs[next] = value; next++; }
fn put_signed(value: i32) { put(bitcast<u32>(value)); }
fn put_float(value: f32) { put(bitcast<u32>(value)); }
fn put_vector(value: vec3<f32>) { put_float(value.x); put_float(value.y); put_float(value.z); }
fn bump(pair: ptr<function, Pair>) -> bool { (*pair).a++; return (*pair).a % 2 == 0; }

fn integers(u: u32, v: u32) {
    let i = bitcast<i32>(u);
    let j = bitcast<i32>(v);
    put(u / v); put(u % v); put_signed(i / j); put_signed(i % j); put_signed(-i * j);
    put(u >> (v & 31)); put_signed(i >> (v & 31)); put_signed(i << (v & 31));
    put(u32(i < j) + 2 * u32(u < v)); put_signed(abs(i)); put_signed(sign(i));
    put(min(u, v)); put_signed(max(i, j)); put_signed(clamp(i, -9, 9));
    put(countLeadingZeros(u)); put_signed(countLeadingZeros(i)); put(countTrailingZeros(u));
    put(firstLeadingBit(u)); put_signed(firstLeadingBit(i)); put_signed(firstTrailingBit(i));
    put(countOneBits(u)); put(reverseBits(u));
    put(extractBits(u, v & 63, 9)); put_signed(extractBits(i, 28, v & 15));
    put(insertBits(u, v, v & 63, 7));
    put_signed(dot(vec2(i, 3), vec2(j, i))); put(dot4U8Packed(u, v)); put_signed(dot4I8Packed(u, v));
    put(pack4xI8(vec4(i, j, 1, -1))); put_signed(unpack4xI8(u).z);
    put_signed(TABLE[u % 4]); put(vec3(u, v, 5)[v % 3]);
}

fn floats(u: u32, v: u32) {
    let x = f32(bitcast<i32>(u) % 1000) / 8;
    let y = f32(v % 7 + 1);
    put_float(x % y); put_float(round(x)); put_float(trunc(x)); put_float(fract(x));
    put_float(sign(x)); put_float(saturate(x)); put_float(step(y, x)); put_float(mix(x, y, 0.25));
    put_signed(i32(x * 1e8)); put(u32(x * 1e8)); put_float(f32(u));
    put_float(modf(x + 0.0625).fract); put_signed(frexp(y).exp); put_float(ldexp(x, 3));
    put(pack2x16float(vec2(x, y))); put(pack4x8unorm(vec4(x, y, 0.5, 0)));
    let m = mat3x3(x, 1, 2, 3, y, 5, 6, 7, -x);
    let w = vec3(x, y, 2);
    put_vector(m * w); put_vector(w * m); put_vector((transpose(m) * m + m)[v % 3]);
    put_vector(cross(w, w.zxy)); put_vector(select(w, -w, w > w.yzx)); put_vector(w % y);
}

fn control(u: u32, v: u32) {
    var pair = Pair(i32(u & 3), vec2(u, v));
    put(u32(bump(&pair) && bump(&pair)) + 2 * u32(bump(&pair) || bump(&pair)));
    put_signed(pair.a);
    var sum = 0u;
    for (var k = 0u; k < 6; k++) {
        var fresh: u32;
        fresh += k;
        switch (u + k) % 6 {
            case 0, 3: { sum += 1; }
            case 1, default: { sum += 10; }
            case 4: { if v % 2 == 0 { break; } continue; }
            case 5: {}
        }
        sum = sum * 3 + fresh;
    }
    loop {
        let before = sum;
        if sum % 3 == 0 { continue; }
        sum += 7;
        continuing { sum = sum / 2 + before % 2; break if before < 9; }
    }
    put(sum);
}

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    next = 128 * id.x;
    let u = inputs[id.x / 8];
    let v = inputs[lane];
    integers(u, v);
    floats(u, v);
    control(u, v);

    put(tile[lane]);
    tile[lane] = u ^ v;
    atomicMin(&count, bitcast<i32>(v));
    workgroupBarrier();
    put(tile[7 - lane]);
    put_signed(atomicLoad(&count));
    // DOUBLES
}
