//! `enable()` in a program that then computes with wgpu.

mod support;

use spirv_fix_f64::{LayerOptions, add_wgsl_math, enable};
use std::{env, fs};
use support::{KNOWN_VALUES, assert_has, assert_known_values, gpu::Gpu};

const SHADER: &str = "
    @group(0) @binding(0) var<storage, read_write> x: array<f64>;
    @compute @workgroup_size(1) fn main() { x[0] = exp(x[0]); x[1] = log(x[1]); }";

fn turn_on(options: &LayerOptions) -> Result<(), spirv_fix_f64::Error> {
    // SAFETY: no other thread exists before the GPU is opened.
    unsafe { enable(options) }
}

fn main() {
    let cache = tempfile::tempdir().unwrap();
    // SAFETY: as above.
    unsafe { env::set_var("XDG_CACHE_HOME", cache.path()) };

    let mistyped = LayerOptions { device: Some("abacus".into()), ..Default::default() };
    assert_has(turn_on(&mistyped).unwrap_err(), "abacus");
    assert_eq!(env::var_os("VK_INSTANCE_LAYERS"), None);

    turn_on(&LayerOptions { no_int64: true, ..Default::default() }).unwrap();
    assert_eq!(env::var("SPIRV_FIX_F64_ALLOW_INT64").unwrap(), "0");

    // A damaged file in the cache is replaced, and a second call lists the layer once.
    fs::write(env::var("VK_ADD_LAYER_PATH").unwrap(), "{").unwrap();
    turn_on(&LayerOptions::default()).unwrap();
    assert_eq!(env::var("VK_INSTANCE_LAYERS").unwrap(), "VK_LAYER_spirv_fix_f64");

    let gpu = Gpu::open(wgpu::Features::SHADER_F64);
    let e = std::f64::consts::E;
    let found: Vec<f64> = gpu.compute(SHADER, "main", &[], &[bytemuck::bytes_of(&[1.0, e])], 1);
    for (found, expected) in found.into_iter().zip([e, 1.0]) {
        assert!(found.to_bits().abs_diff(expected.to_bits()) <= 1, "{found} is not {expected}");
    }
    assert_known_values(&gpu, &add_wgsl_math(KNOWN_VALUES).unwrap());
    println!("enable: exp, log and the functions of C are right on {}", gpu.name);
}
