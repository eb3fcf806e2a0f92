//! Takes a module the way that wgpu and browsers do, for the tests to run the result.
//!
//! Usage: `through-naga [--f64] FOLDER`. It reads `in.spv` there, and writes `out.wgsl`, `out.metal`
//! and `out.hlsl`. It then compiles the WGSL, as text, to `out.spv`.

use std::{env, error::Error, fs, path::PathBuf};

use naga::back::{hlsl, msl, spv, wgsl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, front};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn validate(module: &Module, capabilities: Capabilities) -> Outcome<ModuleInfo> {
    let mut validator = Validator::new(ValidationFlags::all(), capabilities);
    Ok(validator.validate(module).map_err(|error| format!("{:?}", error.into_inner()))?)
}

fn with_default_overrides(module: &Module, info: &ModuleInfo) -> Outcome<(Module, ModuleInfo)> {
    let (module, info) =
        naga::back::pipeline_constants::process_overrides(module, info, None, &Default::default())?;
    Ok((module.into_owned(), info.into_owned()))
}

fn write_msl(module: &Module, info: &ModuleInfo) -> Outcome<String> {
    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    Ok(msl::write_string(module, info, &options, &Default::default())?.0)
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Outcome<String> {
    let mut text = String::new();
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_0,
        immediates_target: Some(Default::default()),
        ..Default::default()
    };
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(text)
}

fn main() -> Outcome<()> {
    let folder = PathBuf::from(env::args_os().next_back().ok_or("no folder")?);
    let mut capabilities = Capabilities::default()
        | Capabilities::IMMEDIATES
        | Capabilities::SHADER_FLOAT16_IN_FLOAT32
        | Capabilities::SUBGROUP;
    let has_doubles = env::args().any(|word| word == "--f64");
    capabilities.set(Capabilities::FLOAT64, has_doubles);

    let options = front::spv::Options { adjust_coordinate_space: false, ..Default::default() };
    let module = front::spv::parse_u8_slice(&fs::read(folder.join("in.spv"))?, &options)?;
    let info = validate(&module, capabilities)?;
    let text = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty())?;
    fs::write(folder.join("out.wgsl"), &text)?;
    let (module, info) = with_default_overrides(&module, &info)?;
    if !has_doubles {
        fs::write(folder.join("out.metal"), write_msl(&module, &info)?)?;
    }
    fs::write(folder.join("out.hlsl"), write_hlsl(&module, &info)?)?;

    let module = front::wgsl::parse_str(&text).map_err(|error| error.emit_to_string(&text))?;
    let (module, info) = with_default_overrides(&module, &validate(&module, capabilities)?)?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Polyfill,
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None)?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
    Ok(fs::write(folder.join("out.spv"), bytes)?)
}
