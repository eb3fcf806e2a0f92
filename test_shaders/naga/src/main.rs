//! Writes naga's own SPIR-V for the WGSL shaders that the tests use. See README.md.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::{error::Error, fs, path::Path};

fn compile(source: &str, output: &str) -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let module = naga::front::wgsl::parse_str(&fs::read_to_string(folder.join(source))?)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::FLOAT64).validate(&module)?;
    let words = naga::back::spv::write_vec(&module, &info, &Default::default(), None)?;
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    Ok(fs::write(folder.join(output), bytes)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    compile("../../examples/wgpu-f64/src/functions.wgsl", "functions.spv")?;
    compile("../intrinsics/intrinsics.wgsl", "../intrinsics/naga.spv")
}
