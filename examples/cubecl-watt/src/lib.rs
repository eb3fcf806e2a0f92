//! A CubeCL kernel that samples the Watt fission spectrum, p(E) ~ exp(-E/a) sinh(sqrt(b E)).

use cubecl::prelude::*;
use std::f64::consts::FRAC_PI_2;

/// Turns each four uniform numbers in (0, 1] into one energy.
#[cube(launch)]
pub fn watt(uniforms: &Array<f64>, energies: &mut Array<f64>, a: f64, b: f64) {
    if ABSOLUTE_POS < energies.len() {
        let first = 4 * ABSOLUTE_POS;
        let cosine = f64::cos(FRAC_PI_2 * uniforms[first + 2]);
        let maxwell =
            -a * (f64::ln(uniforms[first]) + f64::ln(uniforms[first + 1]) * cosine * cosine);
        let spread = (2.0 * uniforms[first + 3] - 1.0) * f64::sqrt(a * a * b * maxwell);
        energies[ABSOLUTE_POS] = maxwell + a * a * b / 4.0 + spread;
    }
}

/// Runs the kernel on the client's device.
pub fn sample<R: Runtime>(client: &ComputeClient<R>, uniforms: &[f64], a: f64, b: f64) -> Vec<f64> {
    let count = uniforms.len() / 4;
    let input = client.create_from_slice(f64::as_bytes(uniforms));
    let output = client.empty(count * size_of::<f64>());
    watt::launch::<R>(
        client,
        CubeCount::Static(count.div_ceil(64) as u32, 1, 1),
        CubeDim::new_1d(64),
        // SAFETY: the lengths are those of the allocations.
        unsafe { ArrayArg::from_raw_parts(input, uniforms.len()) },
        unsafe { ArrayArg::from_raw_parts(output.clone(), count) },
        a,
        b,
    );
    f64::from_bytes(&client.read_one(output).expect("the kernel did not run")).to_vec()
}
