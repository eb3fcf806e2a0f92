//! WGSL with `f64` in, plain WGSL out.
//!
//! naga writes SPIR-V, [`fix`] emulates it for WebGPU, and naga reads that back. The other files
//! here restore, or refuse, what naga loses on that trip.

mod discards;
mod interface;
mod ir;
mod locals;
mod names;
mod overrides;
mod source;
mod spirv;
mod uniform_loads;
mod uniformity;

use crate::{Error, Options, add_wgsl_math, fix};
use naga::Module;
use naga::back::wgsl::{WriterFlags, write_string};
use naga::valid::Capabilities;
use overrides::Overrides;
use source::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translated {
    pub wgsl: String,
    /// What the host program must do differently, and what else you should know.
    pub notes: Vec<String>,
}

/// What WGSL has in browsers.
const PLAIN: Capabilities = Capabilities::MULTISAMPLED_SHADING
    .union(Capabilities::CUBE_ARRAY_TEXTURES)
    .union(Capabilities::SHADER_FLOAT16_IN_FLOAT32)
    .union(Capabilities::SHADER_FLOAT16)
    .union(Capabilities::CLIP_DISTANCE)
    .union(Capabilities::DUAL_SOURCE_BLENDING)
    .union(Capabilities::PRIMITIVE_INDEX)
    .union(Capabilities::IMMEDIATES)
    .union(Capabilities::SUBGROUP);

const WIDE: Capabilities = Capabilities::FLOAT64
    .union(Capabilities::SHADER_INT64)
    .union(Capabilities::SHADER_INT64_ATOMIC_MIN_MAX)
    .union(Capabilities::SHADER_INT64_ATOMIC_ALL_OPS);

/// Gives WGSL that computes the same with no `f64`, `i64` or `u64`. A shader that has none comes
/// back as it is. It may call the functions of [`add_wgsl_math`]. `file_name` stands in error
/// messages, beside the line.
pub fn translate(wgsl: &str, file_name: &str) -> Result<Translated, Error> {
    // naga panics on some valid shaders.
    std::panic::catch_unwind(|| make_the_trip(wgsl, file_name))
        .unwrap_or_else(|_| Err(Error(format!("{file_name}: naga failed on this shader"))))
}

fn make_the_trip(wgsl: &str, file_name: &str) -> Result<Translated, Error> {
    let text = wgsl.strip_prefix('\u{feff}').unwrap_or(wgsl).replace("\r\n", "\n");
    let text = add_wgsl_math(&text)?;
    let source = Source::parse(&text, file_name)?;
    source.validate(Capabilities::all())?;
    if !ir::has_wide_scalars(&source.module) {
        return Ok(Translated { wgsl: text, notes: Vec::new() });
    }
    spirv::refuse_what_is_lost(&source)?;
    source.validate(PLAIN | WIDE)?;
    let initialized = locals::initialize(&source);
    let without_discards = discards::hide(&Source::parse(&initialized, file_name)?);
    let (overrides, without_overrides) =
        Overrides::take(&Source::parse(&without_discards, file_name)?)?;

    let blame = |cause: Error| Error(format!("{file_name}: {cause}"));
    let options = Options { device: Some("webgpu".into()), ..Default::default() };
    let fixed = fix(&spirv::write(without_overrides).map_err(blame)?, &options).map_err(blame)?;
    let mut module = spirv::read(&fixed.words).map_err(blame)?;
    let wgsl = write(&source.module, &mut module, &overrides).map_err(blame)?;

    let result = Source::parse(&wgsl, "the translation").and_then(|result| {
        result.validate(PLAIN)?;
        Ok(result.module)
    });
    let result = result.map_err(|cause| blame(Error(format!("cannot be translated:\n{cause}"))))?;
    interface::check(&source, &result)?;
    Ok(Translated { wgsl, notes: fixed.notes })
}

fn write(original: &Module, module: &mut Module, overrides: &Overrides) -> Result<String, Error> {
    uniformity::pass_uniform_builtins(module);
    uniform_loads::restore(module);
    discards::restore(module);
    overrides.restore(module);
    interface::declare_idle_resources(original, module);
    let names = names::Names::reserve(original, module);
    let info = ir::validate(module, PLAIN).map_err(|cause| ir::describe(cause.as_inner()))?;
    let text = write_string(module, &info, WriterFlags::empty()).map_err(|e| ir::describe(&e))?;
    let mut text = names.restore(&text);
    overrides.restore_workgroup_sizes(&mut text);
    interface::mention_idle_resources(original, &mut text)?;
    Ok(uniformity::directives(original).to_owned() + &text)
}
