//! Writes CubeCL's own SPIR-V for the functions that it expands to formulas. See README.md.

use cubecl_core as cubecl;

use cubecl::prelude::*;
use cubecl::{Compiler, VulkanCompilationOptions, WgpuCompilationOptions};
use cubecl_spirv::SpirvCompiler;
use std::{env, error::Error, fs};

#[cube]
fn expansions(input: &[f64], output: &mut [f64]) {
    let x = input[ABSOLUTE_POS];
    let v = Vector::<f64, Const<2>>::new(input[ABSOLUTE_POS]);
    let at = 16 * ABSOLUTE_POS;
    output[at] = x.log1p();
    output[at + 1] = x.exp_m1();
    output[at + 2] = Erf::erf(x);
    output[at + 3] = Vector::log1p(v).extract(1usize);
    output[at + 4] = Vector::exp_m1(v).extract(1usize);
    output[at + 5] = Vector::erf(v).extract(1usize);
    output[at + 6] = (-x).log1p();
    output[at + 7] = (x * 0.5).log1p();
    output[at + 8] = (x * 0.5).exp_m1();
    output[at + 9] = Erf::erf(-x);
    // The programmer's own formulas.
    let y = x * 0.25;
    output[at + 10] = y.exp() - 1.0;
    let sum = x * 0.125 + 1.0;
    output[at + 11] = sum.ln() * (x * 0.125) / (sum - 1.0);
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("give the path of the .spv file to write")?;
    let group = CubeDim::new_1d(64).into();
    let settings = KernelSettings::new(group, ExecutionMode::Unchecked, AddressType::U32);
    let mut builder = KernelBuilder::new(settings.kernel_name("expansions"));
    let buffer = BufferCompilationArg { inplace: None };
    let input = <[f64] as LaunchArg>::expand(&buffer, &mut builder);
    let mut output = <[f64] as LaunchArg>::expand(&buffer, &mut builder);
    expansions::expand(&builder.scope, &input, &mut output);
    let options = WgpuCompilationOptions {
        supports_vulkan_compiler: true,
        vulkan: VulkanCompilationOptions {
            supports_uniform_standard_layout: true,
            max_spirv_version: (1, 6),
            max_vector_size: 4,
            push_constant_size: 256,
            ..Default::default()
        },
        ..Default::default()
    };
    let words = SpirvCompiler.compile(builder.build(), &options)?.assembled_module;
    Ok(fs::write(path, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?)
}
