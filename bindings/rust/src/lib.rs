//! Makes doubles in SPIR-V and WGSL behave as they do in C.
//!
//! [`fix`] repairs a module, [`enable`] has every Vulkan shader of this program repaired, and
//! [`wgsl::translate`] turns WGSL with `f64` into WGSL that any WebGPU device runs.

mod c_api;
mod native;
mod options;
mod results;
#[cfg(feature = "wgsl")]
pub mod wgsl;

use c_api::Reply;
pub use options::{LayerOptions, Options};
pub use results::{Checked, Error, Finding, Fixed, Kind};

/// Repairs or emulates the doubles of a SPIR-V module.
pub fn fix(module: &[u32], options: &Options) -> Result<Fixed, Error> {
    let reply = Reply::fix(module, options)?;
    Ok(Fixed {
        words: reply.words(),
        changed: reply.changed(),
        msl: reply.msl(),
        findings: reply.findings(),
        notes: reply.notes(),
        split_constants: reply.split_constants().iter().map(|&[id, high]| (id, high)).collect(),
        unvalidated: reply.unvalidated(),
    })
}

/// Lists what is wrong with a SPIR-V module.
pub fn check(module: &[u32], options: &Options) -> Result<Checked, Error> {
    let reply = Reply::check(module, options)?;
    Ok(Checked {
        findings: reply.findings(),
        notes: reply.notes(),
        unvalidated: reply.unvalidated(),
    })
}

/// Lets a WGSL shader call `erfc`, `hypot`, `tgamma` and the rest of C's functions on `f64`.
///
/// The result needs the layer, which [`enable`] turns on. Without it, those calls give NaN.
/// [`wgsl::translate`] has the functions by itself.
pub fn add_wgsl_math(wgsl: &str) -> Result<String, Error> {
    c_api::add_wgsl_math(wgsl)
}

/// Turns the Vulkan layer on for this process and its children, as `spirv-fix-f64 run` does.
/// Call it before CubeCL, wgpu or anything else opens the GPU.
///
/// # Safety
///
/// It sets environment variables, so as with [`std::env::set_var`] no other thread may be using
/// them. The first line of `main` is a safe place.
pub unsafe fn enable(options: &LayerOptions) -> Result<(), Error> {
    let manifest = native::unpack(native::LAYER)?
        .join("share/vulkan/explicit_layer.d/VkLayer_spirv_fix_f64.json");
    let reply = Reply::layer_environment(&manifest, &options.flags())?;
    for note in reply.notes() {
        eprintln!("spirv-fix-f64: {note}");
    }
    for (name, value) in reply.variables()? {
        // SAFETY: the caller's.
        unsafe { std::env::set_var(name, value) };
    }
    Ok(())
}
