//! Calls CubeCL's compiler without a device.

use cubecl_core::prelude::*;
use cubecl_core::{Compiler, VulkanCompilationOptions, WgpuCompilationOptions};
use cubecl_spirv::SpirvCompiler;
use std::{env, error::Error, fs};

type Doubles = <[f64] as CubeType>::ExpandType;

/// Writes a kernel with one input and one output to the file that the program's argument names.
pub fn write(name: &str, expand: fn(&Scope, &Doubles, &mut Doubles)) -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("give the path of the .spv file to write")?;
    let group = CubeDim::new_1d(64).into();
    let settings = KernelSettings::new(group, ExecutionMode::Unchecked, AddressType::U32);
    let mut builder = KernelBuilder::new(settings.kernel_name(name));
    let buffer = BufferCompilationArg { inplace: None };
    let input = <[f64] as LaunchArg>::expand(&buffer, &mut builder);
    let mut output = <[f64] as LaunchArg>::expand(&buffer, &mut builder);
    expand(&builder.scope, &input, &mut output);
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
