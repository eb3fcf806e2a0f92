#version 450
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

// Gas dynamics. Each invocation advances a small tube of ideal gas by Godunov's method, with an
// exact Riemann solver at every face, and gives a weighted sum of the final state.

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Inputs { dvec2 inputs[]; };
layout(binding = 1) writeonly buffer Outputs { double outputs[]; };

const int CELLS = 6;
const int STEPS = 3;
const int MAX_NEWTON = 20;
const double COURANT = 0.8lf;
const double TOLERANCE = 1e-13lf;
const double FLOOR = 1e-10lf;

const int OUTFLOW = 0;
const int WALL = 1;
const int PERIODIC = 2;
const int PISTON = 3;

struct Gas {
  double gamma;
  double expansion;  // (gamma - 1) / (2 gamma)
  double limit;      // (gamma - 1) / (gamma + 1)
};

struct Primitive {
  double density;
  double velocity;
  double pressure;
};

struct Star {
  double pressure;
  double velocity;
  int iterations;
};

Gas makeGas(double gamma) {
  return Gas(gamma, (gamma - 1) / (2 * gamma), (gamma - 1) / (gamma + 1));
}

double soundSpeed(Gas gas, Primitive w) {
  if (w.density <= 0) return 0;
  return sqrt(gas.gamma * w.pressure / w.density);
}

dvec3 toConserved(Gas gas, Primitive w) {
  double momentum = w.density * w.velocity;
  return dvec3(w.density, momentum, w.pressure / (gas.gamma - 1) + 0.5lf * momentum * w.velocity);
}

// False if the state had to be lifted to the floor.
bool toPrimitive(Gas gas, dvec3 q, out Primitive w) {
  if (q.x < FLOOR) {
    w = Primitive(FLOOR, 0, FLOOR);
    return false;
  }
  w.density = q.x;
  w.velocity = q.y / q.x;
  w.pressure = (gas.gamma - 1) * (q.z - 0.5lf * q.y * w.velocity);
  if (w.pressure >= FLOOR) return true;
  w.pressure = FLOOR;
  return false;
}

dvec3 physicalFlux(Gas gas, Primitive w) {
  dvec3 q = toConserved(gas, w);
  return w.velocity * q + dvec3(0, w.pressure, w.pressure * w.velocity);
}

Primitive mirrored(Primitive w) { return Primitive(w.density, -w.velocity, w.pressure); }

// The change of velocity across the wave that takes `side` to pressure p, and its slope in p.
void waveCurve(Gas gas, Primitive side, double c, double p, out double change, out double slope) {
  if (p > side.pressure) {
    double shifted = p + gas.limit * side.pressure;
    double root = sqrt(2 / ((gas.gamma + 1) * side.density * shifted));
    change = (p - side.pressure) * root;
    slope = root * (1 - 0.5lf * (p - side.pressure) / shifted);
    return;
  }
  double ratio = p / side.pressure;
  double power = pow(ratio, gas.expansion);
  change = 2 * c / (gas.gamma - 1) * (power - 1);
  slope = power / (ratio * side.density * c);
}

double guessPressure(Gas gas, Primitive l, Primitive r, double cl, double cr) {
  double jump = r.velocity - l.velocity;
  double linear = 0.5lf * (l.pressure + r.pressure) -
                  0.125lf * jump * (l.density + r.density) * (cl + cr);
  linear = max(linear, FLOOR);
  double low = min(l.pressure, r.pressure), high = max(l.pressure, r.pressure);
  if (high < 2 * low && linear >= low && linear <= high) return linear;

  if (linear < low) {
    // Exact if both waves are rarefactions.
    double top = cl + cr - 0.5lf * (gas.gamma - 1) * jump;
    double bottom = cl / pow(l.pressure, gas.expansion) + cr / pow(r.pressure, gas.expansion);
    return pow(top / bottom, 1 / gas.expansion);
  }

  double gl = inversesqrt(0.5lf * (gas.gamma + 1) * l.density * (linear + gas.limit * l.pressure));
  double gr = inversesqrt(0.5lf * (gas.gamma + 1) * r.density * (linear + gas.limit * r.pressure));
  return max((gl * l.pressure + gr * r.pressure - jump) / (gl + gr), FLOOR);
}

// False if the two sides part so fast that a vacuum opens between them.
bool solveStar(Gas gas, Primitive l, Primitive r, double cl, double cr, out Star star) {
  star = Star(0, 0, 0);
  double jump = r.velocity - l.velocity;
  if (2 * (cl + cr) / (gas.gamma - 1) <= jump) return false;

  double p = guessPressure(gas, l, r, cl, cr);
  double fl, fr, dl, dr;
  for (int k = 0; k < MAX_NEWTON; k++) {
    star.iterations++;
    waveCurve(gas, l, cl, p, fl, dl);
    waveCurve(gas, r, cr, p, fr, dr);
    double correction = (fl + fr + jump) / (dl + dr);
    if (correction >= p) {
      p *= 0.1lf;
      continue;
    }
    p -= correction;
    fl -= dl * correction;
    fr -= dr * correction;
    if (abs(correction) < TOLERANCE * p) break;
  }
  star.pressure = p;
  star.velocity = 0.5lf * (l.velocity + r.velocity + fr - fl);
  return true;
}

// The state on the face, inside a rarefaction that faces left.
Primitive insideFan(Gas gas, Primitive side, double c) {
  double sonic = 2 / (gas.gamma + 1) * (c + 0.5lf * (gas.gamma - 1) * side.velocity);
  double ratio = sonic / c;
  return Primitive(side.density * pow(ratio, 2 / (gas.gamma - 1)), sonic,
                   side.pressure * pow(ratio, 1 / gas.expansion));
}

// The state on the face, when the contact is to the right of it.
Primitive sampleLeft(Gas gas, Primitive side, double c, double p, double u) {
  double ratio = p / side.pressure;
  if (ratio > 1) {
    double shock = side.velocity - c * sqrt((1 - gas.expansion) * ratio + gas.expansion);
    if (shock >= 0) return side;
    return Primitive(side.density * (ratio + gas.limit) / (ratio * gas.limit + 1), u, p);
  }
  if (side.velocity - c >= 0) return side;
  double tail = u - c * pow(ratio, gas.expansion);
  if (tail < 0) return Primitive(side.density * pow(ratio, 1 / gas.gamma), u, p);
  return insideFan(gas, side, c);
}

Primitive sampleVacuum(Gas gas, Primitive l, Primitive r, double cl, double cr) {
  if (l.velocity + 2 * cl / (gas.gamma - 1) > 0) {
    return l.velocity >= cl ? l : insideFan(gas, l, cl);
  }
  if (r.velocity - 2 * cr / (gas.gamma - 1) < 0) {
    return r.velocity <= -cr ? r : mirrored(insideFan(gas, mirrored(r), cr));
  }
  return Primitive(0, 0, 0);
}

dvec3 godunovFlux(Gas gas, Primitive l, Primitive r, inout int work) {
  if (l == r) return physicalFlux(gas, l);

  double cl = soundSpeed(gas, l), cr = soundSpeed(gas, r);
  Star star;
  if (!solveStar(gas, l, r, cl, cr, star)) {
    return physicalFlux(gas, sampleVacuum(gas, l, r, cl, cr));
  }
  work += star.iterations;

  Primitive face;
  if (star.velocity >= 0) {
    face = sampleLeft(gas, l, cl, star.pressure, star.velocity);
  } else {
    face = mirrored(sampleLeft(gas, mirrored(r), cr, star.pressure, -star.velocity));
  }
  return physicalFlux(gas, face);
}

Primitive ghost(int boundary, Primitive edge, Primitive opposite, double time) {
  switch (boundary) {
    case WALL:
      return mirrored(edge);
    case PERIODIC:
      return opposite;
    case PISTON:
      edge.velocity = 0.6lf * sin(9 * time + 0.4lf) - edge.velocity;
      break;
    default:
      break;
  }
  return edge;
}

Primitive initialState(int problem, double position, double strength) {
  bool left = position < 0.5lf;
  switch (problem) {
    case 0:  // A shock tube.
      return left ? Primitive(1, 0.7lf * strength, 1) : Primitive(0.125lf, 0, 0.1lf);
    case 1:  // Two streams that part.
      return Primitive(1, (left ? -1.1lf : 1.3lf) * (0.5lf + 3 * strength), 0.4lf);
    case 2:  // A blast.
      return Primitive(1, 0, left ? 10 + 200 * strength : 0.05lf);
    case 3:  // Two streams that collide.
      return left ? Primitive(2, 3 * strength + 1, 3) : Primitive(1.5lf, -2, 1);
    case 4: {  // A pulse of sound.
      double offset = (position - 0.4lf) / 0.25lf;
      double bump = 1 + (0.1lf + strength) * exp(-offset * offset);
      return Primitive(bump, 0.2lf, bump * bump);
    }
    default:  // A smeared contact in a wind.
      return Primitive(1.5lf + tanh(6 * (position - 0.5lf)), strength - 0.45lf, 1 + position);
  }
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  double x = inputs[id].x, y = inputs[id].y;
  int problem = int(6 * x);
  int boundary = int(4 * y);
  double strength = fract(6 * x);
  Gas gas = makeGas(mix(1.2lf, 5.0lf / 3, fract(4 * y)));
  double width = 1.0lf / CELLS;

  Primitive cells[CELLS];
  for (int i = 0; i < CELLS; i++) cells[i] = initialState(problem, (i + 0.5lf) * width, strength);

  double time = 0;
  int work = 0;
  for (int n = 0; n < STEPS; n++) {
    double fastest = 0;
    for (int i = 0; i < CELLS; i++) {
      fastest = max(fastest, abs(cells[i].velocity) + soundSpeed(gas, cells[i]));
    }
    double dt = COURANT * width / fastest;
    if (n == 0) dt *= 0.5lf;

    Primitive before = ghost(boundary, cells[0], cells[CELLS - 1], time);
    Primitive after = ghost(boundary == PISTON ? WALL : boundary, cells[CELLS - 1], cells[0], time);
    dvec3 inflow = godunovFlux(gas, before, cells[0], work);
    for (int i = 0; i < CELLS; i++) {
      dvec3 outflow = godunovFlux(gas, cells[i], i + 1 < CELLS ? cells[i + 1] : after, work);
      dvec3 q = toConserved(gas, cells[i]) - dt / width * (outflow - inflow);
      inflow = outflow;
      if (!toPrimitive(gas, q, cells[i])) {
        outputs[id] = -1 - n;
        return;
      }
    }
    time += dt;
    if (work > 40 * CELLS) break;
  }

  double total = time;
  for (int i = 0; i < CELLS; i++) {
    Primitive w = cells[i];
    double entropy = log(w.pressure) - gas.gamma * log(w.density);
    total += (i + 1) * (toConserved(gas, w).z + w.density * (1 + 0.01lf * entropy));
  }
  outputs[id] = total;
}
