//! What the tests share.
#![allow(dead_code, reason = "each test uses a part")]

#[path = "../../../../examples/kepler/gpu.rs"]
pub mod gpu;

use std::io::Write;
use std::process::{Command, Output, Stdio};

/// The C++ command, from the build that the crate embeds.
pub const TOOL: &str = concat!(env!("OUT_DIR"), "/native/bin/spirv-fix-f64");

pub const KEPLER: &str = include_str!("../../../../examples/kepler/kepler.wgsl");

/// By its path in the repository.
pub fn read(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}

pub fn run(program: &str, arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

pub const KNOWN_VALUES: &str = include_str!("../../../known_values.wgsl");

/// `wgsl` is made from [`KNOWN_VALUES`].
pub fn assert_known_values(gpu: &gpu::Gpu, wgsl: &str) {
    let mut data = [0.0f64; 128];
    data[0] = 1.0;
    let data: Vec<f64> = gpu.compute(wgsl, "main", &[], &[bytemuck::cast_slice(&data)], 1);
    let calls: Vec<_> =
        KNOWN_VALUES.lines().filter(|line| line.starts_with("    expect(")).collect();
    assert_eq!(data[1], calls.len() as f64);
    for (call, pair) in calls.into_iter().zip(data[2..].chunks(2)) {
        assert!(pair[0].to_bits().abs_diff(pair[1].to_bits()) <= 1, "{call} gives {:e}", pair[0]);
    }
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
