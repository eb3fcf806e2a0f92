//! Writes CubeCL's own SPIR-V for its roots and powers. See README.md.

#[path = "../compile.rs"]
mod compile;

use cubecl_core as cubecl;

use cubecl::prelude::*;
use std::error::Error;

#[cube]
fn powers(input: &[f64], output: &mut [f64]) {
    let x = input[2 * ABSOLUTE_POS];
    let y = input[2 * ABSOLUTE_POS + 1];
    let n = i32::cast_from(y);
    let v = Vector::<f64, Const<2>>::new(input[2 * ABSOLUTE_POS]);
    let w = Vector::<f64, Const<2>>::new(input[2 * ABSOLUTE_POS + 1]);
    let mut exponents = Vector::<i32, Const<2>>::new(3);
    exponents.insert(1usize, n);
    let at = 16 * ABSOLUTE_POS;
    output[at] = Hypot::hypot(x, y);
    output[at + 1] = Vector::hypot(v, w).extract(1usize);
    output[at + 2] = Vector::hypot(v, Vector::new(-3.0)).extract(1usize);
    output[at + 3] = Hypot::hypot(-0.5, y);
    output[at + 4] = Hypot::hypot(x, x);
    output[at + 5] = Powi::powi(x, n);
    output[at + 6] = Vector::powi(v, exponents).extract(1usize);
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

fn main() -> Result<(), Box<dyn Error>> {
    compile::write("powers", powers::expand)
}
