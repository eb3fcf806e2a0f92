//! Computes log, exp, sin and cos of doubles in WGSL and checks them against the CPU.
//! It knows nothing of spirv-fix-f64: run it as `spirv-fix-f64 run -- wgpu-f64`.

use futures_lite::future::block_on;
use std::f64::consts::{E, FRAC_PI_2, PI};
use std::{error::Error, process::ExitCode};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

/// In the order of the shader's results.
const FUNCTIONS: [(&str, fn(f64) -> f64); 4] =
    [("log", f64::ln), ("exp", f64::exp), ("sin", f64::sin), ("cos", f64::cos)];
/// The function and argument of each result that is printed.
const SHOWN: [(usize, f64); 5] = [(1, 1e-6), (0, E), (2, 0.0), (3, PI), (2, -FRAC_PI_2)];

fn open_device() -> Result<(wgpu::Device, wgpu::Queue), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    println!("device: {}", adapter.get_info().name);
    Ok(block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: wgpu::Features::SHADER_F64,
        required_limits: adapter.limits(),
        ..Default::default()
    }))?)
}

fn evaluate(arguments: &[f64]) -> Result<Vec<[f64; 4]>, Box<dyn Error>> {
    let (device, queue) = open_device()?;
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::include_wgsl!("functions.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |values: &[f64], usage| {
        let contents = bytemuck::cast_slice(values);
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let zeros = vec![0.0; FUNCTIONS.len() * arguments.len()];
    let input = buffer(arguments, BufferUsages::STORAGE);
    let output = buffer(&zeros, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let readback = buffer(&zeros, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[
            wgpu::BindGroupEntry { binding: 0, resource: input.as_entire_binding() },
            wgpu::BindGroupEntry { binding: 1, resource: output.as_entire_binding() },
        ],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(arguments.len().div_ceil(64) as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&output, 0, &readback, 0, None);
    queue.submit([encoder.finish()]);

    readback.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("cannot read the results"));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(bytemuck::cast_slice(&readback.get_mapped_range(..)).to_vec())
}

/// Two results that are each under 1 ULP from the truth are equal or neighbours.
fn agree(device: f64, cpu: f64) -> bool {
    (device.is_nan() && cpu.is_nan()) || device.to_bits().abs_diff(cpu.to_bits()) <= 1
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let sweep = (1..=100_000).map(|i| f64::from(i) / 1000.0);
    let arguments: Vec<f64> = SHOWN.iter().map(|&(_, x)| x).chain(sweep).collect();
    let results = evaluate(&arguments)?;

    for (&(column, x), row) in SHOWN.iter().zip(&results) {
        let (name, cpu) = FUNCTIONS[column];
        println!("{name}({x:?}) = {:?} (CPU: {:?})", row[column], cpu(x));
    }
    let mut passed = true;
    for (column, (name, cpu)) in FUNCTIONS.into_iter().enumerate() {
        let right = arguments.iter().zip(&results).filter(|&(&x, row)| agree(row[column], cpu(x)));
        let right = right.count();
        println!("{name}: {right} of {} results agree with the CPU", arguments.len());
        passed &= right == arguments.len();
    }
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
