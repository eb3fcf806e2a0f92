//! Samples the fission spectrum of uranium 235 on a Vulkan device and checks it against the CPU.
//! It knows nothing of spirv-fix-f64: run it as `spirv-fix-f64 run -- cubecl-watt`.

use cubecl::Runtime;
use cubecl::wgpu::{Vulkan, WgpuDevice, WgpuRuntime, init_setup};
use std::f64::consts::FRAC_PI_2;
use std::process::ExitCode;

const A: f64 = 0.988; // MeV
const B: f64 = 2.249; // 1/MeV
const SHIFT: f64 = A * A * B / 4.0;
const SAMPLES: usize = 1 << 20;
// A few roundings on each side. Single precision would be a hundred million times worse.
const TOLERANCE: f64 = 16.0 * f64::EPSILON;

/// How far `energy` is from the CPU's sample, relative to the terms, since they can cancel.
fn error(energy: f64, uniforms: &[f64]) -> f64 {
    let cosine = (FRAC_PI_2 * uniforms[2]).cos();
    let maxwell = -A * (uniforms[0].ln() + uniforms[1].ln() * cosine * cosine);
    let spread = (2.0 * uniforms[3] - 1.0) * (A * A * B * maxwell).sqrt();
    (energy - (maxwell + SHIFT + spread)).abs() / (maxwell + SHIFT)
}

fn main() -> ExitCode {
    let device = WgpuDevice::DefaultDevice;
    let setup = init_setup::<Vulkan>(&device, Default::default());
    println!("device: {}", setup.adapter.get_info().name);

    let mut random = fastrand::Rng::with_seed(235);
    let uniforms: Vec<f64> = (0..4 * SAMPLES).map(|_| 1.0 - random.f64()).collect();
    let energies = cubecl_watt::sample(&WgpuRuntime::client(&device), &uniforms, A, B);

    let errors: Vec<f64> =
        energies.iter().zip(uniforms.chunks(4)).map(|(&energy, xi)| error(energy, xi)).collect();
    let right = errors.iter().filter(|&&error| error <= TOLERANCE).count();
    let worst = errors.into_iter().max_by(f64::total_cmp).unwrap();
    println!("{right} of {SAMPLES} samples agree with the CPU; worst relative error {worst:.1e}");

    let mean = energies.iter().sum::<f64>() / SAMPLES as f64;
    let expected = 1.5 * A + SHIFT;
    let standard_error = ((1.5 * A * A + 2.0 * A * SHIFT) / SAMPLES as f64).sqrt();
    println!("mean {mean:.4} MeV; 3a/2 + a^2 b/4 = {expected:.4} +- {standard_error:.4}");

    let passed = right == SAMPLES && (mean - expected).abs() < 4.0 * standard_error;
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
