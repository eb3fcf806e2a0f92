//! Writes naga's own SPIR-V for the WGSL shader of the wgpu example. See README.md.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::{error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let source = include_str!("../../../examples/wgpu-f64/src/functions.wgsl");
    let module = naga::front::wgsl::parse_str(source)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::FLOAT64).validate(&module)?;
    let words = naga::back::spv::write_vec(&module, &info, &Default::default(), None)?;
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    Ok(fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/functions.spv"), bytes)?)
}
