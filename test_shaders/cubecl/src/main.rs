//! Writes CubeCL's own SPIR-V for a few f64 kernels into the folder that CUBECL_DEBUG_SPIRV names.
//! CubeCL compiles for the device at hand, so each kernel is launched once. See README.md.

use cubecl::prelude::*;
use cubecl::wgpu::{WgpuDevice, WgpuRuntime};
use std::{env, fs, io, path::Path};

#[cube(launch)]
fn ln(x: &Array<f64>, output: &mut Array<f64>) {
    output[ABSOLUTE_POS] = x[ABSOLUTE_POS].ln();
}

#[cube(launch)]
fn exp(x: &Array<f64>, output: &mut Array<f64>) {
    output[ABSOLUTE_POS] = x[ABSOLUTE_POS].exp();
}

#[cube(launch)]
fn sin(x: &Array<f64>, output: &mut Array<f64>) {
    output[ABSOLUTE_POS] = x[ABSOLUTE_POS].sin();
}

#[cube(launch)]
fn cos(x: &Array<f64>, output: &mut Array<f64>) {
    output[ABSOLUTE_POS] = x[ABSOLUTE_POS].cos();
}

#[cube(launch)]
fn powf(x: &Array<f64>, output: &mut Array<f64>) {
    output[ABSOLUTE_POS] = x[2 * ABSOLUTE_POS].powf(x[2 * ABSOLUTE_POS + 1]);
}

#[cube(launch, fast_math = FastMath::all())]
fn fastmath(x: &Array<f64>, output: &mut Array<f64>) {
    output[ABSOLUTE_POS] = x[ABSOLUTE_POS].exp();
}

#[cube(launch, debug_symbols)]
fn debug(x: &Array<f64>, output: &mut Array<f64>) {
    output[ABSOLUTE_POS] = x[ABSOLUTE_POS].exp();
}

/// Brings in shared memory, a local array, a barrier and a loop. `x` has at most 64 elements.
#[cube(launch)]
fn logsumexp(x: &Array<f64>, output: &mut Array<f64>) {
    let mut terms = SharedMemory::<f64>::new(64usize);
    terms[UNIT_POS as usize] = x[UNIT_POS as usize].exp();
    sync_cube();
    let mut sums = Array::<f64>::new(2usize);
    sums[0] = 0.0;
    sums[1] = 0.0;
    for i in 0..x.len() {
        sums[i % 2] += terms[i];
    }
    output[ABSOLUTE_POS] = (sums[0] + sums[1]).ln();
}

/// The functions that CubeCL expands to formulas, then two formulas of the programmer's own.
#[cube(launch)]
fn expansions(input: &Array<f64>, output: &mut Array<f64>) {
    let x = input[ABSOLUTE_POS];
    let v = Vector::<f64, Const<2>>::new(x);
    let at = 16 * ABSOLUTE_POS;
    output[at] = x.log1p();
    output[at + 2] = Erf::erf(x);
    output[at + 3] = Vector::log1p(v)[1];
    output[at + 5] = Vector::erf(v)[1];
    output[at + 6] = (-x).log1p();
    output[at + 7] = (x * 0.5).log1p();
    output[at + 9] = Erf::erf(-x);
    output[at + 10] = (x * 0.25).exp() - 1.0;
    let sum = x * 0.125 + 1.0;
    output[at + 11] = sum.ln() * (x * 0.125) / (sum - 1.0);
}

/// Reads a pair for each invocation.
#[cube(launch)]
fn powers(input: &Array<f64>, output: &mut Array<f64>) {
    let x = input[2 * ABSOLUTE_POS];
    let y = input[2 * ABSOLUTE_POS + 1];
    let n = i32::cast_from(y);
    let v = Vector::<f64, Const<2>>::new(input[2 * ABSOLUTE_POS]);
    let w = Vector::<f64, Const<2>>::new(input[2 * ABSOLUTE_POS + 1]);
    let mut exponents = Vector::<i32, Const<2>>::new(3);
    exponents[1] = n;
    let at = 16 * ABSOLUTE_POS;
    output[at] = Hypot::hypot(x, y);
    output[at + 1] = Vector::hypot(v, w)[1];
    output[at + 2] = Vector::hypot(v, Vector::new(-3.0))[1];
    output[at + 3] = Hypot::hypot(-0.5, y);
    output[at + 4] = Hypot::hypot(x, x);
    output[at + 5] = Powi::powi(x, n);
    output[at + 6] = Vector::powi(v, exponents)[1];
    output[at + 7] = Powi::powi(1.1f64, n);
    output[at + 8] = Powi::powi(x, 98);
    // The programmer's own formulas.
    output[at + 9] = (x * x + y * y).sqrt();
    let mut factor = input[2 * ABSOLUTE_POS];
    let mut product = 1.0f64;
    let mut bits = u32::cast_from(n);
    while bits != 0 {
        product = select(bits & 1 == 1, product * factor, product);
        factor *= factor;
        bits >>= 1;
    }
    output[at + 10] = product;
}

/// Of CubeCL's Name_WgpuRuntime_HASH.spv, .ir.txt and .ir.dot, keeps the first as name.spv.
fn tidy(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()? {
        match entry.file_name().to_string_lossy().split_once("_WgpuRuntime_") {
            Some((name, rest)) if rest.ends_with(".spv") => {
                fs::rename(entry.path(), folder.join(name.to_lowercase() + ".spv"))?
            }
            Some(_) => fs::remove_file(entry.path())?,
            None => {}
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let folder = env::var_os("CUBECL_DEBUG_SPIRV").expect("set CUBECL_DEBUG_SPIRV to a folder");
    let client = WgpuRuntime::client(&WgpuDevice::DefaultDevice);
    // SAFETY: the length is that of the allocation.
    let array = || unsafe { ArrayArg::from_raw_parts(client.empty(2 * size_of::<f64>()), 2) };
    for launch in [
        ln::launch,
        exp::launch,
        sin::launch,
        cos::launch,
        powf::launch,
        fastmath::launch,
        debug::launch,
        logsumexp::launch,
        expansions::launch,
        powers::launch,
    ] {
        launch(&client, CubeCount::new_single(), CubeDim::new_1d(64), array(), array());
    }
    // Reading its result waits for all the launches.
    cubecl_watt::sample(&client, &[0.5; 4], 1.0, 2.0);
    tidy(folder.as_ref())
}
