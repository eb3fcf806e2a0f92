// The same picture twice: with floats, and with doubles.

struct View {
    corner: vec2<f64>,
    // From one pixel to the next.
    step: f64,
    side: u32,
    most_rounds: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> rounds: array<u32>;

fn point(pixel: vec2<u32>) -> vec2<f64> {
    return view.corner + vec2<f64>(pixel) * view.step;
}

@compute @workgroup_size(8, 8)
fn floats(@builtin(global_invocation_id) id: vec3<u32>) {
    let c = vec2<f32>(point(id.xy));
    var z = c;
    var count = 0u;
    while count < view.most_rounds && z.x * z.x + z.y * z.y < 4 {
        z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        count++;
    }
    rounds[id.y * view.side + id.x] = count;
}

@compute @workgroup_size(8, 8)
fn doubles(@builtin(global_invocation_id) id: vec3<u32>) {
    let c = point(id.xy);
    var z = c;
    var count = 0u;
    while count < view.most_rounds && z.x * z.x + z.y * z.y < 4 {
        z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        count++;
    }
    rounds[id.y * view.side + id.x] = count;
}
