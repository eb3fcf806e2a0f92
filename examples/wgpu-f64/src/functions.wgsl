@group(0) @binding(0) var<storage, read> arguments: array<f64>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4<f64>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&arguments) {
        let x = arguments[id.x];
        results[id.x] = vec4(log(x), exp(x), sin(x), cos(x));
    }
}
