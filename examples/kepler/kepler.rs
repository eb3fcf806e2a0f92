//! Runs kepler.wgsl on a device that was asked for no doubles, and checks it against the CPU.

mod gpu;

use std::f64::consts::{PI, TAU};
use std::process::ExitCode;

const COUNT: usize = 4096;
/// One ULP of the period moves a body by 1.4e-15 radians for each of its turns, of which it makes up
/// to 100, and near the sun its magnitude changes by up to 50 for each radian.
const TOLERANCE: f64 = 1e-11;

/// The axis, eccentricity, years and dust.
fn body(index: usize) -> [f64; 4] {
    let spread = |step: f64| (index as f64 * step).fract();
    [1.0 + 4.0 * spread(0.618), 0.9 * spread(0.414), 100.0 * spread(0.732), 0.2 * spread(0.236)]
}

fn sighting([axis, e, years, dust]: [f64; 4]) -> [f64; 4] {
    let mean = TAU * (years / axis.powf(1.5)).fract();
    let anomaly = (0..50).fold(PI, |a, _| a - (a - e * a.sin() - mean) / (1.0 - e * a.cos()));
    let (x, y) = (axis * (anomaly.cos() - e), axis * (1.0 - e * e).sqrt() * anomaly.sin());
    let distance = x.hypot(y);
    [x, y, distance, -2.5 * ((-dust * distance).exp() / (distance * distance)).log10()]
}

fn main() -> Result<ExitCode, spirv_fix_f64::Error> {
    let plain = spirv_fix_f64::wgsl::translate(include_str!("kepler.wgsl"), "kepler.wgsl")?.wgsl;

    let gpu = gpu::Gpu::open(wgpu::Features::empty());
    let bodies: Vec<_> = (0..COUNT).map(body).collect();
    let buffers = [bytemuck::cast_slice(&bodies), &vec![0; 32 * COUNT]];
    let found: Vec<f64> = gpu.compute(&plain, "main", &[], &buffers, COUNT.div_ceil(64));

    let expected = bodies.iter().copied().flat_map(sighting);
    let errors = expected.zip(found).map(|(cpu, gpu)| (cpu - gpu).abs());
    let worst = errors.max_by(f64::total_cmp).unwrap_or(f64::NAN);
    println!("{}: {COUNT} orbits, at most {worst:.1e} from the CPU's", gpu.name);
    Ok(if worst <= TOLERANCE { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
