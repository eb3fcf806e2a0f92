// Both packages run this. It writes pairs: what a call gave, and its true value, from mpmath.

// The host sets the first number to 1, so that the driver computes each call.
@group(0) @binding(0) var<storage, read_write> data: array<f64>;

// Also counts the pairs, in the second number.
fn expect(found: f64, expected: f64) {
    data[1] += 1;
    data[2 * u32(data[1])] = found;
    data[2 * u32(data[1]) + 1] = expected;
}

@compute @workgroup_size(1)
fn main() {
    let one = data[0];
    expect(log1p(1e-10 * one), 9.999999999500001e-11);
    expect(expm1(-1e-10 * one), -9.999999999500001e-11);
    expect(log10(7e+100 * one), 100.84509804001425);
    expect(exp10(-22.3 * one), 5.011872336272715e-23);
    expect(sinpi(1000.1 * one), 0.30901699437501534);
    expect(cospi(0.499 * one), 0.003141587485879566);
    expect(tanpi(-3.3 * one), -1.376381920471172);
    expect(erf(0.7 * one), 0.6778011938374184);
    expect(erfc(9.5 * one), 3.7692144856548797e-41);
    expect(erfinv(0.999 * one), 2.3267537655135246);
    expect(erfcinv(1e-30 * one), 8.148616223169865);
    expect(normcdf(-12.5 * one), 3.732564298877713e-36);
    expect(normcdfinv(0.025 * one), -1.9599639845400543);
    expect(cbrt(-1e+200 * one), -4.641588833612779e+66);
    expect(hypot(3e+200 * one, 7e+200 * one), 7.615773105863908e+200);
    expect(tgamma(-4.5 * one), -0.060019601300504245);
    expect(lgamma(100000.0 * one), 1051287.7089736569);
    expect(fmod(-1e+100 * one, 7.1 * one), -6.666337706719135);
    expect(remainder(11.5 * one, 3.0 * one), -0.5);

    // Vectors, a scalar beside a vector, and constants.
    let v = vec3(0.25, 1.5, 3) * one;
    expect(erf(v).y, 0.9661051464753108);
    expect(normcdfinv(v.xx).y, -0.6744897501960817);
    expect(hypot(v, v.zyx).x, 3.010398644698074);
    expect(fmod(v, 2).z, 1);
    expect(fmod(4, v).y, 1);
    expect(tgamma(6), 120);
    expect(log1p(vec2(1, 0.5)).y, 0.4054651081081644);

    // A call is one operand, whatever is in it or around it.
    expect(6 / log10(1e3 * one) + one, 3);
    expect(-hypot(one + 2, one - 5), -5);
    expect(hypot(hypot(3 * one, 4), 12,), 13);
    expect(fmod(array<f64, 2>(one, 7)[1], select(3, 4 * one, one < 2)), 3);
    let log10 = log10 /* (a, /* b */ */ (
        100 * one // , c)
    );
    expect(log10, 2);
}
