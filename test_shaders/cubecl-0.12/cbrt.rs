//! Writes CubeCL's own SPIR-V for `cbrt`, which earlier versions lack.

#[path = "../cubecl-bf16/src/compile.rs"]
mod compile;

use cubecl_core as cubecl;

use cubecl::prelude::*;
use std::error::Error;

#[cube]
fn cbrt(input: &[f64], output: &mut [f64]) {
    let x = input[ABSOLUTE_POS];
    let v = Vector::<f64, Const<2>>::new(input[ABSOLUTE_POS]);
    let at = 16 * ABSOLUTE_POS;
    output[at] = Cbrt::cbrt(x);
    output[at + 1] = Vector::cbrt(v).extract(1usize);
    output[at + 2] = Cbrt::cbrt(-x);
    output[at + 3] = Cbrt::cbrt(x.abs());
    output[at + 4] = InverseCbrt::inverse_cbrt(x * 0.5);
    // The programmer's own formula.
    output[at + 5] = x.powf(1.0 / 3.0);
}

fn main() -> Result<(), Box<dyn Error>> {
    compile::write("cbrt", cbrt::expand)
}
