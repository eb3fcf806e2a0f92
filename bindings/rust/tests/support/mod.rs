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

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
