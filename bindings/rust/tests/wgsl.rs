//! What must survive `wgsl::translate()`, and what it must refuse.

mod support;

use bytemuck::cast_slice;
use spirv_fix_f64::{Options, add_wgsl_math, check, fix, wgsl::translate};
use std::sync::LazyLock;
use support::{KEPLER, KNOWN_VALUES, assert_has, assert_known_values, gpu::Gpu};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(wgpu::Features::empty()));

const X: &str = "@group(0) @binding(0) var<storage, read_write> x: array<f64>;\n";

#[track_caller]
fn plain(wgsl: &str) -> String {
    translate(wgsl, "in.wgsl").unwrap().wgsl
}

#[track_caller]
fn refusal(wgsl: &str) -> String {
    translate(wgsl, "in.wgsl").unwrap_err().to_string()
}

#[test]
fn leaves_a_shader_without_doubles_as_it_is() {
    let wgsl = include_str!("plain.wgsl");
    assert_eq!(plain(wgsl), wgsl);
}

#[test]
fn keeps_the_results_of_code_without_doubles() {
    let original = include_str!("plain.wgsl");
    let translated = plain(&original.replace("// DOUBLES", "put(u32(f64(lane) * 0.1));"));
    let inputs = [0, 1, 6, 37, 0x7FFF_FFFF, 0x8000_0000, 0xDEAD_BEEF, u32::MAX];
    let buffers = [cast_slice(&inputs), &[0; 4 * 128 * 64]];
    let run = |wgsl| GPU.compute::<u32>(wgsl, "main", &[], &buffers, 8);
    let expected = run(original);
    assert!(expected.iter().filter(|&&word| word != 0).count() > 2000);
    for (i, (expected, found)) in expected.into_iter().zip(run(&translated)).enumerate() {
        assert_eq!(expected, found, "result {} of invocation {}", i % 128, i / 128);
    }
}

#[test]
fn has_the_functions_of_c() {
    assert_known_values(&GPU, &plain(KNOWN_VALUES));
}

#[test]
fn finds_those_calls_in_spirv_whatever_the_options() {
    let body = "x[0] = erfinv(0.5) + 1; x[1] = hypot(2, x[1]) + 1;";
    let wgsl = format!("{X} @compute @workgroup_size(1) fn main() {{ {body} }}");
    let module = naga::front::wgsl::parse_str(&add_wgsl_math(&wgsl).unwrap()).unwrap();
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    let info = validator.validate(&module).unwrap();
    let words = naga::back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();
    let options =
        Options { only_illegal: true, optimizer_flags: vec!["-O".into()], ..Default::default() };
    let illegal = |words| -> Vec<String> {
        let findings = check(words, &options).unwrap().findings.into_iter();
        findings.filter(|found| found.is_illegal()).map(|found| found.instruction).collect()
    };
    assert_eq!(illegal(&words), ["OpenCL.std erfinv", "OpenCL.std hypot"]);
    let fixed = fix(&words, &options).unwrap();
    assert!(fixed.changed && illegal(&fixed.words).is_empty());
}

#[test]
fn leaves_a_shader_its_own_function_of_such_a_name() {
    let floats = "@fragment fn main() { _ = log10(2.0); } fn log10(a: f32) -> f32 { return a; }";
    assert_eq!(plain(floats), floats);
    let wgsl = plain(&format!(
        "{X} @compute @workgroup_size(1) fn main() {{ x[0] = erf(x[0]); x[1] = log10(x[1]); }}
        // fn log10(a: f64) -> f64
        fn /* mine */ erf(a: f64) -> f64 {{ return a + 1; }}"
    ));
    let found: Vec<f64> = GPU.compute(&wgsl, "main", &[], &[cast_slice(&[5.0, 100.0])], 1);
    assert_eq!(found, [6.0, 2.0]);
}

#[test]
fn says_what_a_function_of_c_takes() {
    for (call, cause) in [
        ("erf(1f)", "erf_takes_f64"),
        ("erf(1u)", "erf_takes_f64"),
        ("erf()", "erf_takes_one_argument"),
        ("erf(x[0], x[1])", "erf_takes_one_argument"),
        ("hypot(x[0],)", "hypot_takes_two_arguments"),
        ("hypot(vec2(x[0]), vec3(x[0]))", "hypot_takes_f64"),
        ("erf(x[0]", "erf(x[0]"),
    ] {
        let entry = format!("@compute @workgroup_size(1) fn f() {{\n_ = {call};\n}}");
        let message = refusal(&format!("{X}{entry}"));
        assert_has(&message, cause);
        assert_has(&message, "\n3 │");
    }
}

#[test]
#[ignore = "needs a device with f16, such as lavapipe"]
fn converts_between_halves_and_doubles() {
    let wgsl = plain(&format!(
        "enable f16; {X} @compute @workgroup_size(1) fn main() {{
            x[0] = f64(f16(x[0]));
            let pair = vec2<f64>(vec2<f16>(vec2(x[1], x[2])));
            x[1] = pair.x; x[2] = pair.y;
        }}"
    ));
    // Through a float, the first would become a tie, and then 1.
    let inputs = [1.0 + 0.5f64.powi(11) + 0.5f64.powi(40), -0.1, 65519.0];
    let expected = [1.0 + 0.5f64.powi(10), -0.0999755859375, 65504.0];
    let gpu = Gpu::open(wgpu::Features::SHADER_F16);
    assert_eq!(gpu.compute::<f64>(&wgsl, "main", &[], &[cast_slice(&inputs)], 1), expected);
}

#[test]
fn finds_that_nan_differs_from_itself() {
    let body = "x[0] = f64(x[0] != x[0]); x[1] = f64(x[1] != x[1]);";
    let wgsl = plain(&format!("{X} @compute @workgroup_size(1) fn main() {{ {body} }}"));
    let found: Vec<f64> = GPU.compute(&wgsl, "main", &[], &[cast_slice(&[f64::NAN, 2.0])], 1);
    assert_eq!(found, [1.0, 0.0]);
}

#[test]
fn clears_a_variable_each_time_that_it_is_declared() {
    let wgsl = plain(&format!(
        "{X} struct Pair {{ a: f64, b: u32 }}
        @compute @workgroup_size(1) fn main() {{
          for (var i: u32; i < 3 && x[0] >= 0; i++) {{
            var sum: f64 /* = 5 */; var<function> parts: array<vec2<f64>, 2>;
            var step: f64 = x[3]; var Pair: Pair;
            sum += step; parts[1].y += 10; Pair.b += 100;
            x[i] = sum + parts[1].y + f64(Pair.b);
          }}
        }}"
    ));
    let found: Vec<f64> = GPU.compute(&wgsl, "main", &[], &[cast_slice(&[0.0, 0.0, 0.0, 1.0])], 1);
    assert_eq!(found, [111.0, 111.0, 111.0, 1.0]);
}

#[test]
fn wraps_the_count_of_a_shift() {
    let wgsl = plain(
        "@group(0) @binding(0) var<storage, read_write> x: array<u64>;
        @compute @workgroup_size(1) fn main() {
          let count = u32(x[3]);
          x[0] <<= count; x[1] >>= count; x[2] = u64(i64(x[2]) >> count);
        }",
    );
    let found: Vec<i64> = GPU.compute(&wgsl, "main", &[], &[cast_slice(&[3i64, 12, -12, 66])], 1);
    assert_eq!(found, [12, 3, -3, 66]);
}

#[test]
fn keeps_the_names_and_sizes_of_entry_points() {
    let names = ["pass2", "step", "main_", "größe", "local", "Data", "helper_1"];
    let entry = |(i, name)| {
        format!(
            "@compute @workgroup_size({i}, 2) fn {name}(@builtin(local_invocation_index) n: u32) {{
                 var pass2 = helper(f64(n)); x[n] = pass2; }}\n"
        )
    };
    let entries: String = (1..).zip(names).map(entry).collect();
    let wgsl = plain(&format!("{X} fn helper(a: f64) -> f64 {{ return a + 0.5; }} {entries}"));
    for (size, name) in (1..).zip(names) {
        let found: Vec<f64> = GPU.compute(&wgsl, name, &[], &[&[0; 128]], 1);
        let expected = (0..16).map(|n| if n < 2 * size { f64::from(n) + 0.5 } else { 0.0 });
        assert_eq!(found, expected.collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn keeps_overrides() {
    let wgsl = plain(&format!(
        "{X} const HALF = 0.5;
        override scale2 = HALF; @id(7) override shift: i32 = -3; override on: bool;
        override width = 2u; override idle = 1;
        fn scaled(a: f64) -> f64 {{
            var b = a * f64(scale2);
            {{ var scale2 = b; b = scale2 + f64(shift); }}
            return b;
        }}
        @compute @workgroup_size(width) fn main(@builtin(local_invocation_index) n: u32) {{
            if on {{ x[n] = scaled(x[n]); }}
        }}"
    ));
    let run = |constants: &[_]| {
        GPU.compute::<f64>(&wgsl, "main", constants, &[cast_slice(&[0.1, 0.2, 0.3])], 1)
    };
    assert_eq!(run(&[("on", 0.0)]), [0.1, 0.2, 0.3]);
    assert_eq!(run(&[("on", 1.0), ("idle", 5.0)]), [0.05 - 3.0, 0.1 - 3.0, 0.3]);
    let all = [("on", 1.0), ("scale2", 4.0), ("7", 0.0), ("width", 3.0)];
    assert_eq!(run(&all), [0.4, 0.8, 1.2]);
}

#[test]
fn keeps_layouts() {
    let wgsl = plain(
        "struct Item { flag: u32, v: vec3<f64>, @align(64) a: f64, @size(72) b: f32 }
        struct Settings { n: f32, @align(32) m: mat2x2<f64>, @align(64) k: f64 }
        @group(0) @binding(0) var<uniform> settings: Settings;
        @group(0) @binding(1) var<storage, read_write> items: array<Item>;
        @compute @workgroup_size(1) fn main() {
            items[1].v.z = settings.m[1][0];
            items[1].a = settings.k + f64(arrayLength(&items));
        }",
    );
    let settings: Vec<f64> = (0..16).map(f64::from).collect();
    let found: Vec<f64> = GPU.compute(&wgsl, "main", &[], &[cast_slice(&settings), &[0; 384]], 1);
    let mut expected = [0.0; 48];
    (expected[24 + 6], expected[24 + 8]) = (6.0, 10.0);
    assert_eq!(found, expected);
}

#[test]
fn keeps_a_resource_that_is_only_named() {
    let wgsl = plain(
        "@group(0) @binding(0) var<uniform> idle: vec2<f64>;
        @group(0) @binding(1) var<storage, read> unread: array<f64>;
        @group(0) @binding(2) var<storage, read_write> x: array<f64>;
        @compute @workgroup_size(1) fn main() { _ = idle; _ = &unread; x[0] += 0.1; }",
    );
    let found: Vec<f64> = GPU.compute(&wgsl, "main", &[], &[&[0; 16], &[0; 16], &[0; 8]], 1);
    assert_eq!(found, [0.1]);
}

#[test]
fn keeps_a_compare_exchange_weak() {
    let wgsl = plain(
        "@group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
        @compute @workgroup_size(32) fn main() { loop {
            let old = atomicLoad(&total);
            if atomicCompareExchangeWeak(&total, old, u32(f64(old) + 1.5)).exchanged { break; }
        } }",
    );
    assert_has(&wgsl, ".exchanged");
    assert_eq!(GPU.compute::<u32>(&wgsl, "main", &[], &[&[0; 4]], 4), [128]);
}

#[test]
fn keeps_the_workgroup_id_uniform() {
    let wgsl = plain(&format!(
        "{X} @compute @workgroup_size(1) fn main(@builtin(workgroup_id) group: vec3<u32>) {{
            if group.x > 0 {{ workgroupBarrier(); x[group.x] = f64(group.x); }} }}"
    ));
    // Browsers would refuse the barrier if the body read the id from a private variable.
    let body = wgsl.split("\nfn ").find(|function| function.contains("Barrier")).unwrap();
    assert_has(body.lines().next().unwrap(), "vec3<u32>");
    assert_eq!(GPU.compute::<f64>(&wgsl, "main", &[], &[&[0; 24]], 3), [0.0, 1.0, 2.0]);
}

#[test]
fn keeps_textures_and_samplers() {
    let wgsl = plain(
        "diagnostic(off, derivative_uniformity);
        @group(1) @binding(0) var color: texture_2d_array<f32>;
        @group(1) @binding(1) var shadow: texture_depth_2d;
        @group(1) @binding(2) var smooth1: sampler;
        @group(1) @binding(3) var compare: sampler_comparison;
        @group(1) @binding(4) var numbers: texture_2d<u32>;
        @group(1) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;
        struct Out { @location(0) color: vec4<f32>, @builtin(frag_depth) depth: f32 }
        @fragment fn main(@location(3) @interpolate(linear, centroid) uv: vec2<f32>) -> Out {
            let at = vec2<f32>(vec2<f64>(uv) * 0.1);
            let n = textureLoad(numbers, textureDimensions(numbers) / 2, 0).x;
            textureStore(picture, vec2(n), vec4(1.0));
            let depth = textureSampleCompare(shadow, compare, at, 0.5);
            return Out(textureSample(color, smooth1, at, n), depth);
        }",
    );
    assert_has(&wgsl, "diagnostic(off, derivative_uniformity);");
    assert_has(&wgsl, "@group(1) @binding(1) \nvar shadow: texture_depth_2d;");
    assert_has(&wgsl, "@group(1) @binding(3) \nvar compare: sampler_comparison;");
    assert_has(&wgsl, "@location(3) @interpolate(linear, centroid)");
}

/// The pixels of a 16 by 16 picture of four floats.
fn draw(wgsl: &str) -> Vec<[f32; 4]> {
    let (device, format) = (&GPU.device, wgpu::TextureFormat::Rgba32Float);
    let module = &GPU.shader(wgsl);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vs"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fs"),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let size = wgpu::Extent3d { width: 16, height: 16, depth_or_array_layers: 1 };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    let usage = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
    let buffer = &GPU.buffer(&[0; 16 * 256], usage);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, size);
    GPU.finish_and_read(encoder, buffer)
}

#[test]
fn draws_the_same_picture() {
    let wgsl = "
        struct Corner {
            @builtin(position) @invariant at: vec4<f32>,
            @location(2) uv: vec2<f32>,
            @location(0) @interpolate(flat) first: u32,
        }
        @vertex fn vs(@builtin(vertex_index) i: u32) -> Corner {
            let uv = vec2(f32(Real(i & 1) * 1.75), f32(i >> 1));
            return Corner(vec4(uv - vec2(1, 0.25), 0.5, 1), uv, i + 5);
        }
        @fragment fn fs(in: Corner, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
            if in.at.x < 2 { discard; let after = in.uv; }
            return vec4(f32(Real(in.at.y) + 0.25), in.uv.x, dpdy(in.uv.y), f32(in.first + u32(front)));
        }";
    let expected = draw(&format!("alias Real = f32; {wgsl}"));
    assert_eq!(expected[16 * 8 + 3][0], 8.75);
    assert_eq!(draw(&plain(&format!("alias Real = f64; {wgsl}"))), expected);
}

#[test]
fn shows_the_line_of_an_error() {
    for statement in ["x[0] = y;", "x[0] = 1f;", "x[0] = ;"] {
        let message =
            refusal(&format!("{X}@compute @workgroup_size(1) fn f() {{\n{statement}\n}}"));
        assert_has(&message, "in.wgsl:3:");
        assert_has(&message, statement);
    }
}

#[test]
fn refuses_by_name_what_would_change() {
    let cases = [
        ("override k: f64 = 2;", "x[0] = k;", "64-bit override"),
        ("override a = 1f; override b = 2 * a;", "x[0] = f64(b);", "an override can be"),
        ("override n = 4; var<workgroup> w: array<f64, n>;", "x[0] = w[0];", "an override can be"),
        ("var<workgroup> w: vec2u;", "x[workgroupUniformLoad(&w).x] = 1;", "workgroupUniformLoad"),
        ("@group(1) @binding(0) var t: texture_external;", "x[0] = 1;", "texture_external cannot"),
        ("fn g(p: ptr<function, f64>) {}", "var a: array<f64, 2>; g(&a[1]);", "an element"),
    ];
    for (declarations, body, cause) in cases {
        let entry = format!("@compute @workgroup_size(1) fn main() {{ {body} }}");
        let message = refusal(&format!("{X}{declarations} {entry}"));
        assert_has(&message, cause);
        assert_has(&message, "in.wgsl:2:");
    }
    assert_has(refusal(X), "no entry point");
    let frexp = "@fragment fn f() { x[0] = frexp(x[0]).fract; }";
    assert_has(refusal(&format!("{X}{frexp}")), "frexp of an f64");
    let either = "@fragment fn f(@location(0) @interpolate(flat, either) i: u32) { x[i] = 1; }";
    assert_has(refusal(&format!("{X}{either}")), "@location(0) Flat");
}

mod command {
    use super::{KEPLER, assert_has, plain, support::run};
    use std::fs;

    const COMMAND: &str = env!("CARGO_BIN_EXE_wgsl-f64");

    #[test]
    fn reads_files_as_windows_saves_them() {
        let saved = format!("\u{feff}{}", KEPLER.replace('\n', "\r\n"));
        let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let expected = plain(KEPLER);
        for bytes in [saved.as_bytes(), &utf16] {
            assert!(run(COMMAND, &["-"], bytes).stdout == expected.as_bytes());
        }
    }

    #[test]
    fn writes_its_output_only_on_success() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
        let (input, output) = (&path("in.wgsl"), &path("out.wgsl"));
        fs::write(input, KEPLER).unwrap();
        assert!(run(COMMAND, &[input, "-o", output], b"").status.success());

        let fails = |arguments: &[&str], bytes: &[u8], cause| {
            let result = run(COMMAND, arguments, bytes);
            assert_eq!(result.status.code(), Some(2));
            assert_has(String::from_utf8_lossy(&result.stderr), cause);
        };
        fails(&["-", "-o", output], b"fn main( {", "<stdin>:1:");
        fails(&["-", "-o", output], b"\x03\x02\x23\x07\0\0", "not WGSL");
        fails(&[&path("absent.wgsl"), "-o", output], b"", "absent.wgsl: No such file");
        fails(&[input, "--otput", output], b"", "unknown option --otput");
        fails(&[input, "-o", input], b"", "replace its source");
        assert!(fs::read_to_string(output).unwrap() == plain(KEPLER));
        assert_eq!(fs::read_to_string(input).unwrap(), KEPLER);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}

#[test]
fn keeps_what_follows_a_discard_in_a_large_shader() {
    let steps = "x = x * 0.99 + 0.125;".repeat(100);
    let wgsl = plain(&format!(
        "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            var x = f64(at.x);
            if at.y < 2 {{ discard; x = f64(at.y * 12345f); }}
            {steps}
            return vec4(dpdx(f32(x)));
        }}"
    ));
    assert_has(&wgsl, "12345f");
    assert_has(&wgsl, "() {\n    discard;\n}");
}

#[test]
fn asks_whether_a_signed_exchange_in_a_spread_buffer_took_place() {
    let wgsl = plain(
        "struct S { far: vec3<f64>, count: atomic<i32> }
        @group(0) @binding(0) var<storage, read_write> s: array<S>;
        @compute @workgroup_size(1) fn main() {
            s[0].far.x = f64(u32(atomicCompareExchangeWeak(&s[1].count, -1, 2).exchanged));
        }",
    );
    assert_has(&wgsl, ".exchanged");
}
