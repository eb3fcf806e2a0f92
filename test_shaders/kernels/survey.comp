#version 450
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

// Geodesy. Each invocation takes one survey mark to another datum and through several map
// projections, measures a line from it, and fixes it from four satellites. It gives a sum of all
// the results, each scaled to about 1.

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Inputs { dvec2 inputs[]; };
layout(binding = 1) writeonly buffer Outputs { double outputs[]; };

const double PI = 3.141592653589793lf;
const double ARCSECOND = PI / 648000;
const double EARTH_RATE = 7.292115e-5lf;
const double LIGHT_SPEED = 299792458.0lf;

struct Ellipsoid {
  double a;
  double f;
};

const Ellipsoid GLOBAL = Ellipsoid(6378137.0lf, 1 / 298.257223563lf);
const Ellipsoid LOCAL = Ellipsoid(6378388.0lf, 1 / 297.0lf);

double eccentricity2(Ellipsoid e) { return e.f * (2 - e.f); }

double primeRadius(Ellipsoid e, double latitude) {
  double s = sin(latitude);
  return e.a * inversesqrt(1 - eccentricity2(e) * s * s);
}

// A place is a latitude, a longitude and a height.
dvec3 toCartesian(Ellipsoid e, dvec3 place) {
  double n = primeRadius(e, place.x);
  dvec2 c = cos(place.xy), s = sin(place.xy);
  return dvec3((n + place.z) * c.x * dvec2(c.y, s.y), (n * (1 - eccentricity2(e)) + place.z) * s.x);
}

// Two steps of Bowring's iteration.
dvec3 toPlace(Ellipsoid e, dvec3 r) {
  double e2 = eccentricity2(e), b = e.a * (1 - e.f), p = length(r.xy);
  double second = e2 / (1 - e2);
  double beta = atan(e.a * r.z, b * p);
  double latitude = atan(r.z + second * b * pow(sin(beta), 3), p - e2 * e.a * pow(cos(beta), 3));
  beta = atan((1 - e.f) * tan(latitude));
  latitude = atan(r.z + second * b * pow(sin(beta), 3), p - e2 * e.a * pow(cos(beta), 3));
  double height = p * cos(latitude) + r.z * sin(latitude) - e.a * e.a / primeRadius(e, latitude);
  return dvec3(latitude, atan(r.y, r.x), height);
}

dmat3 aboutX(double angle) {
  double c = cos(angle), s = sin(angle);
  return dmat3(1, 0, 0, 0, c, s, 0, -s, c);
}

dmat3 aboutY(double angle) {
  double c = cos(angle), s = sin(angle);
  return dmat3(c, 0, -s, 0, 1, 0, s, 0, c);
}

dmat3 aboutZ(double angle) {
  double c = cos(angle), s = sin(angle);
  return dmat3(c, s, 0, -s, c, 0, 0, 0, 1);
}

// The columns point east, north and up.
dmat3 horizonFrame(dvec3 place) { return aboutZ(place.y + PI / 2) * aboutX(PI / 2 - place.x); }

// A similarity with seven parameters, which drift with the years.
dmat4 datumShift(double years) {
  dvec3 angles = (dvec3(0.35lf, -0.12lf, 0.81lf) + years * dvec3(1e-4lf, 5e-4lf, -8e-4lf)) * ARCSECOND;
  dmat3 turn = (1 - 1.2e-6lf) * aboutZ(angles.z) * aboutY(angles.y) * aboutX(angles.x);
  dmat4 shift = dmat4(turn);
  shift[3] = dvec4(dvec3(87, 98, 121) + years * dvec3(0.01lf, -0.017lf, -0.011lf), 1);
  return shift;
}

// The rise of the ground toward a body that pulls on it.
dvec3 solidTide(dvec3 r, dvec3 body, double massRatio) {
  dvec3 up = normalize(r), toward = normalize(body);
  double c = dot(up, toward);
  double size = massRatio * GLOBAL.a * pow(GLOBAL.a / length(body), 3);
  return size * (0.61lf * (1.5lf * c * c - 0.5lf) * up + 3 * 0.085lf * c * (toward - c * up));
}

double isometricLatitude(Ellipsoid e, double latitude) {
  double k = sqrt(eccentricity2(e));
  return asinh(tan(latitude)) - k * atanh(k * sin(latitude));
}

// Krueger's series, to the third power of the third flattening.
dvec2 transverseMercator(Ellipsoid e, dvec2 place, double meridian) {
  double n = e.f / (2 - e.f);
  double radius = e.a / (1 + n) * (1 + n * n / 4 + pow(n, 4) / 64);
  dvec3 alpha = dvec3(n / 2 - 2 * n * n / 3 + 5 * n * n * n / 16,
                      13 * n * n / 48 - 3 * n * n * n / 5, 61 * n * n * n / 240);
  double t = sinh(isometricLatitude(e, place.x)), offset = place.y - meridian;
  double xi = atan(t, cos(offset));
  double eta = atanh(sin(offset) / sqrt(1 + t * t));
  dvec3 order = dvec3(2, 4, 6);
  double east = eta + dot(alpha, cos(order * xi) * sinh(order * eta));
  double north = xi + dot(alpha, sin(order * xi) * cosh(order * eta));
  return 0.9996lf * radius * dvec2(east, north) + dvec2(500000, 0);
}

double parallelRadius(Ellipsoid e, double latitude) {
  return primeRadius(e, latitude) * cos(latitude);
}

dvec2 lambertConic(Ellipsoid e, dvec2 place, dvec2 parallels, dvec2 origin) {
  double r1 = parallelRadius(e, parallels.x), r2 = parallelRadius(e, parallels.y);
  double q1 = isometricLatitude(e, parallels.x), q2 = isometricLatitude(e, parallels.y);
  double cone = log(r1 / r2) / (q2 - q1);
  double rho = r1 / cone * exp(cone * (q1 - isometricLatitude(e, place.x)));
  double rho0 = r1 / cone * exp(cone * (q1 - isometricLatitude(e, origin.x)));
  double theta = cone * (place.y - origin.y);
  return dvec2(rho * sin(theta), rho0 - rho * cos(theta));
}

// The area from the equator to a parallel, for a radian of longitude, in units of a^2 / 2.
double zoneArea(Ellipsoid e, double sine) {
  double e2 = eccentricity2(e), k = sqrt(e2);
  return (1 - e2) * (sine / (1 - e2 * sine * sine) + log((1 + k * sine) / (1 - k * sine)) / (2 * k));
}

dvec2 equalAreaAzimuthal(Ellipsoid e, dvec2 place, dvec2 origin) {
  double pole = zoneArea(e, 1);
  double beta = asin(zoneArea(e, sin(place.x)) / pole);
  double beta0 = asin(zoneArea(e, sin(origin.x)) / pole);
  double radius = e.a * sqrt(pole / 2), offset = place.y - origin.y;
  double stretch = parallelRadius(e, origin.x) / (radius * cos(beta0));
  double k = radius * sqrt(2 / (1 + sin(beta0) * sin(beta) + cos(beta0) * cos(beta) * cos(offset)));
  return k * dvec2(stretch * cos(beta) * sin(offset),
                   (cos(beta0) * sin(beta) - sin(beta0) * cos(beta) * cos(offset)) / stretch);
}

// The length of a long line by Lambert's formula, and its bearing on the auxiliary sphere.
dvec2 longLine(Ellipsoid e, dvec2 from, dvec2 to) {
  dvec2 beta = atan((1 - e.f) * tan(dvec2(from.x, to.x)));
  dvec2 c = cos(beta), s = sin(beta);
  double offset = to.y - from.y;
  double sigma = acos(s.x * s.y + c.x * c.y * cos(offset));
  double p = (beta.x + beta.y) / 2, q = (beta.y - beta.x) / 2;
  double u = (sigma - sin(sigma)) * pow(sin(p) * cos(q) / cos(sigma / 2), 2);
  double v = (sigma + sin(sigma)) * pow(cos(p) * sin(q) / sin(sigma / 2), 2);
  double bearing = atan(c.y * sin(offset), c.x * s.y - s.x * c.y * cos(offset));
  return dvec2(e.a * (sigma - e.f / 2 * (u + v)), mod(degrees(bearing), 360.0lf));
}

double normalGravity(dvec3 place) {
  double s2 = pow(sin(place.x), 2), h = place.z / GLOBAL.a;
  double surface = 9.7803253359lf * (1 + 1.93185265e-3lf * s2) / sqrt(1 - eccentricity2(GLOBAL) * s2);
  return surface * (1 - 2 * h * (1 + GLOBAL.f + 3.449787e-3lf - 2 * GLOBAL.f * s2) + 3 * h * h);
}

// The delay in metres straight up, through a standard atmosphere that is half saturated.
double zenithDelay(dvec3 place) {
  double kelvin = 288.15lf - 0.0065lf * place.z;
  double pressure = 1013.25lf * pow(kelvin / 288.15lf, 5.2559lf);
  double vapour = 0.5lf * 6.11lf * exp(17.27lf * (kelvin - 273.15lf) / (kelvin - 35.85lf));
  double dry = 0.002277lf * pressure / (1 - 0.00266lf * cos(2 * place.x) - 2.8e-7lf * place.z);
  return dry + 0.002277lf * (1255 / kelvin + 0.05lf) * vapour;
}

dvec3 satellite(dvec3 mark, dmat3 frame, double azimuth, double elevation) {
  dvec2 angles = radians(dvec2(azimuth, elevation));
  dvec2 c = cos(angles), s = sin(angles);
  dvec3 direction = frame * dvec3(c.y * s.x, c.y * c.x, s.y);
  double along = dot(mark, direction);
  return mark + (sqrt(along * along + 26560e3lf * 26560e3lf - dot(mark, mark)) - along) * direction;
}

// One row of the design matrix, and what the measured range exceeds the expected one by.
dvec4 observe(dvec3 mark, dvec3 guess, dvec3 up, dvec3 sender, double delay, out double residual) {
  double range = distance(sender, mark);
  dvec3 turned = aboutZ(-EARTH_RATE * range / LIGHT_SPEED) * sender;
  dvec3 sight = normalize(turned - guess);
  double elevation = asin(dot(sight, up));
  double slant = delay / (sin(elevation) + 0.0014lf / (tan(elevation) + 0.045lf));
  residual = range + slant - distance(turned, guess);
  return dvec4(-sight, 1);
}

// The semi-axes and the direction of the error ellipse in the horizontal plane.
dvec3 errorEllipse(dmat2 covariance) {
  double mean = (covariance[0][0] + covariance[1][1]) / 2;
  double difference = (covariance[0][0] - covariance[1][1]) / 2;
  double spread = length(dvec2(difference, covariance[0][1]));
  return dvec3(sqrt(mean + dvec2(spread, -spread)), atan(covariance[0][1], difference) / 2);
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  double x = inputs[id].x, y = inputs[id].y;
  dvec3 place = dvec3(radians(dvec2(38 + 24 * x, -8 + 30 * y)), 50 + 2400 * x * y);
  double years = 30 * fract(7 * x + 3 * y);

  dvec3 mark = toCartesian(GLOBAL, place);
  dmat3 frame = horizonFrame(place);
  dvec3 moon = aboutZ(2 * PI * y) * aboutY(0.4lf * x - 0.2lf) * dvec3(3.844e8lf, 0, 0);
  dvec3 sun = aboutZ(2 * PI * x) * aboutY(0.8lf * y - 0.4lf) * dvec3(1.496e11lf, 0, 0);
  dvec3 tide = solidTide(mark, moon, 0.0123lf) + solidTide(mark, sun, 332946.0lf);
  dvec3 local = toPlace(LOCAL, (datumShift(years) * dvec4(mark + tide, 1)).xyz);

  double meridian = radians(6 * floor(degrees(local.y) / 6) + 3);
  dvec2 origin = radians(dvec2(52, 10));
  dvec2 grid = transverseMercator(LOCAL, local.xy, meridian);
  dvec2 conic = lambertConic(LOCAL, local.xy, radians(dvec2(35, 65)), origin);
  dvec2 azimuthal = equalAreaAzimuthal(GLOBAL, place.xy, origin);
  dvec2 line = longLine(GLOBAL, place.xy, radians(dvec2(10 * y - 25, 50 + 20 * x)));

  dvec3 guess = mark + frame * dvec3(900 * x - 300, 500 - 800 * y, 200);
  double delay = zenithDelay(place);
  dvec4 residuals;
  dmat4 rows;
  rows[0] = observe(mark, guess, frame[2], satellite(mark, frame, 40 * x, 70 + 10 * y), delay, residuals.x);
  rows[1] = observe(mark, guess, frame[2], satellite(mark, frame, 20 + 20 * y, 15), delay, residuals.y);
  rows[2] = observe(mark, guess, frame[2], satellite(mark, frame, 120 + 15 * x, 30), delay, residuals.z);
  rows[3] = observe(mark, guess, frame[2], satellite(mark, frame, 230, 20 + 10 * x), delay, residuals.w);
  dmat4 normal = rows * transpose(rows);
  dmat4 cofactors = inverse(normal);
  dvec4 correction = cofactors * (rows * residuals);
  dmat3 covariance = transpose(frame) * dmat3(cofactors) * frame;
  dvec3 ellipse = errorEllipse(dmat2(covariance));

  outputs[id] = dot(local, dvec3(1, 1, 1e-4lf)) + 1e-6lf * (grid.x + grid.y) +
                1e-6lf * (length(conic) + length(azimuthal)) + dot(line, dvec2(1e-7lf, 1e-2lf)) +
                normalGravity(place) + delay + (tide * frame).z + 1e-3lf * length(correction) +
                ellipse.x + ellipse.y + 0.1lf * cos(2 * ellipse.z) + log2(1 + determinant(normal));
}
