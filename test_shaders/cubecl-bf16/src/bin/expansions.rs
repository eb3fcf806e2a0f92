//! Writes CubeCL's own SPIR-V for the functions that it expands to formulas. See README.md.

#[path = "../compile.rs"]
mod compile;

use cubecl_core as cubecl;

use cubecl::prelude::*;
use std::error::Error;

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
    compile::write("expansions", expansions::expand)
}
