// Where is a body on its orbit, and how bright does it look? In astronomical units and years.

struct Body {
    // The orbit's semi-major axis and eccentricity.
    axis: f64,
    eccentricity: f64,
    // Since the body was closest to the sun.
    years: f64,
    // The optical depth of the dust between the body and the sun, for each unit of distance.
    dust: f64,
}

struct Sighting {
    x: f64,
    y: f64,
    distance: f64,
    // Against the same body at distance 1 with no dust.
    magnitude: f64,
}

@group(0) @binding(0) var<storage, read> bodies: array<Body>;
@group(0) @binding(1) var<storage, read_write> sightings: array<Sighting>;

const TAU: f64 = 6.283185307179586;
const LN_10: f64 = 2.302585092994046;

// Newton's method on Kepler's equation, E - e sin E = M. From pi it converges for every e below 1.
fn eccentric_anomaly(mean: f64, e: f64) -> f64 {
    var anomaly = TAU / 2;
    for (var i = 0; i < 12; i++) {
        anomaly -= (anomaly - e * sin(anomaly) - mean) / (1 - e * cos(anomaly));
    }
    return anomaly;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= arrayLength(&bodies) {
        return;
    }
    let body = bodies[id.x];
    let e = body.eccentricity;
    let period = pow(body.axis, 1.5lf);
    let anomaly = eccentric_anomaly(TAU * fract(body.years / period), e);

    let x = body.axis * (cos(anomaly) - e);
    let y = body.axis * sqrt(1 - e * e) * sin(anomaly);
    let distance = sqrt(x * x + y * y);
    let light = exp(-body.dust * distance) / (distance * distance);
    sightings[id.x] = Sighting(x, y, distance, -2.5 * log(light) / LN_10);
}
