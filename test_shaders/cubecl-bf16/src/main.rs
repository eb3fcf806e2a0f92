//! Writes CubeCL's own SPIR-V for a kernel that mixes bf16 and f64 to the file that the argument
//! names. Few devices have bf16, so this calls CubeCL's compiler without one. See README.md.

use cubecl_core as cubecl;

use cubecl::prelude::*;
use cubecl::{Compiler, VulkanCompilationOptions, WgpuCompilationOptions};
use cubecl_spirv::SpirvCompiler;
use half::bf16;
use std::{env, error::Error, fs};

/// On Vulkan, bf16 can be stored and converted but not added or multiplied, so a step of its
/// arithmetic is done in f32 and rounded.
#[cube]
fn mixed(a: &[bf16], x: &[f64], wide: &mut [f64], narrow: &mut [bf16]) {
    let i = ABSOLUTE_POS;
    let single = f32::cast_from(a[i]);
    let weight = f64::cast_from(bf16::cast_from(single * single + 1.0));
    let result = weight.ln() + x[i].exp() * (weight * x[i]).sin();
    wide[i] = result;
    narrow[i] = bf16::cast_from(result);
}

/// What `#[cube(launch)]` would hand to the compiler.
fn definition() -> KernelDefinition {
    let group = CubeDim::new_1d(64).into();
    let settings = KernelSettings::new(group, ExecutionMode::Checked, AddressType::U32);
    let mut builder = KernelBuilder::new(settings.kernel_name("mixed"));
    let buffer = BufferCompilationArg { inplace: None };
    let a = <[bf16] as LaunchArg>::expand(&buffer, &mut builder);
    let x = <[f64] as LaunchArg>::expand(&buffer, &mut builder);
    let mut wide = <[f64] as LaunchArg>::expand(&buffer, &mut builder);
    let mut narrow = <[bf16] as LaunchArg>::expand(&buffer, &mut builder);
    mixed::expand(&builder.scope, &a, &x, &mut wide, &mut narrow);
    builder.build()
}

/// What CubeCL's Vulkan runtime would find on a recent device.
fn options() -> WgpuCompilationOptions {
    WgpuCompilationOptions {
        supports_u64: true,
        supports_vulkan_compiler: true,
        supports_msl_compiler: false,
        vulkan: VulkanCompilationOptions {
            supports_fp_fast_math: true,
            supports_explicit_smem: true,
            supports_uniform_standard_layout: true,
            max_spirv_version: (1, 6),
            max_vector_size: 4,
            push_constant_size: 256,
            ..Default::default()
        },
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("give the path of the .spv file to write")?;
    let words = SpirvCompiler.compile(definition(), &options())?.assembled_module;
    Ok(fs::write(path, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?)
}
