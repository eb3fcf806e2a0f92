#version 450
// The Bessel functions J0 and Y0, from polynomials whose coefficients are function-local constant
// arrays, read in loops. Each array has another of the forms that glslang gives such a table.
// scripts/bessel.sollya prints the coefficients, highest power first.
#extension GL_GOOGLE_include_directive : require
#include "spirv-fix-f64/math.glsl"

layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Arguments { double arguments[]; };
layout(std430, binding = 1) writeonly buffer Results { dvec2 results[]; };

const double kPi = 3.14159265358979323846LF;

// A constant, which is copied to a variable each time that it is indexed.
double NearJ(double t) {
  const double j[] = double[](
      -1.1440179014212805e-16LF, 2.491186864360941e-15LF, -5.011663323838194e-14LF,
      9.282382597548156e-13LF, -1.576860180236702e-11LF, 2.446625885646092e-10LF,
      -3.451180636039786e-9LF, 4.4029267018021757e-8LF, -5.050690918772497e-7LF,
      5.1749631469012155e-6LF, -4.69985759429367e-5LF, 3.749703038924042e-4LF,
      -2.6002745356242716e-3LF, 1.547090304941513e-2LF, -7.769497953763338e-2LF,
      0.3223358495895777LF, -1.071748297907137LF, 2.722912871904354LF,
      -4.8249679506453225LF, 4.555007672839977LF, 1.7461625432720218LF,
      -10.645074821855243LF, 9.68387083654262LF, 2.4142335544403686LF,
      -7.259536050059322LF, 1.136406931164046LF, 1.219112142990617LF,
      -0.10912268766620965LF);
  double sum = 0;
  for (int i = 0; i < j.length(); ++i) sum = fma(sum, t, j[i]);
  return sum;
}

// A variable, which is stored to once.
double NearY(double t) {
  double y[] = double[](
      2.886973318980729e-16LF, -6.222311814612712e-15LF, 1.238244640783865e-13LF,
      -2.2671298868247526e-12LF, 3.8043428139154804e-11LF, -5.825821844755043e-10LF,
      8.102910866752398e-9LF, -1.0181536989252837e-7LF, 1.1488227298139018e-6LF,
      -1.1560186327123208e-5LF, 1.0291569646565403e-4LF, -8.03017983633176e-4LF,
      5.430003694353057e-3LF, -3.1381116325407514e-2LF, 0.15226596453371177LF,
      -0.6055805235167983LF, 1.9058637630268869LF, -4.473988390315535LF,
      6.888100730365964LF, -3.9885054389205825LF, -8.246167752436246LF,
      19.36365728885082LF, -9.690357066773595LF, -11.546109694817776LF,
      11.637409412158636LF, 1.4900413809823327LF, -2.413485632517198LF,
      -4.1959625762772144e-2LF);
  double sum = 0;
  for (int i = 0; i < y.length(); ++i) sum = fma(sum, t, y[i]);
  return sum;
}

double Horner(double coefficients[16], double z) {
  double sum = 0;
  for (int i = 0; i < 16; ++i) sum = fma(sum, z, coefficients[i]);
  return sum;
}

// Arguments, which are copied and passed by pointer.
dvec2 Far(double x) {
  const double p[] = double[](
      -2599382102726235127808.0LF, 12797219419759747072.0LF, -72868573493776560.0LF,
      4.8540146868529006e14LF, -3.8335346613939443e12LF, 3.646840080706556e10LF,
      -4.259392165047669e8LF, 6.252951493434797e6LF, -1.1883842625678325e5LF,
      3038.090510922384LF, -110.01714026924674LF, 6.074042001273483LF,
      -0.5725014209747314LF, 0.112152099609375LF, -7.03125e-2LF,
      1.0LF);
  double q[] = double[](
      39001212920340001325056.0LF, -179216232305169891328.0LF, 947628809926011008.0LF,
      -5827244631566907.0LF, 4.218971570284097e13LF, -3.6490108188498334e11LF,
      3.8362551802304335e9LF, -5.0069589531988926e7LF, 8.328593040162893e5LF,
      -18257.755474293175LF, 551.3358961220206LF, -24.380529699556064LF,
      1.7277275025844574LF, -0.22710800170898437LF, 7.32421875e-2LF,
      -0.125LF);
  double z = 1 / (x * x);
  double even = Horner(p, z);
  double odd = Horner(q, z) / x;
  double s = sin(x);
  double c = cos(x);
  return dvec2(even * (c + s) - odd * (s - c), even * (s - c) + odd * (c + s)) / sqrt(kPi * x);
}

dvec2 Near(double x) {
  double t = fma(x, x / 128, -1);
  double j0 = NearJ(t);
  return dvec2(j0, fma(2 / kPi * log(x), j0, NearY(t)));
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= arguments.length()) return;
  double x = arguments[i];
  results[i] = x < 16 ? Near(x) : Far(x);
}
