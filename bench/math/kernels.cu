// The CUDA side, which the benchmark compiles when it runs. It mirrors kernel.comp. The functions
// return an error text or null.
#include <algorithm>
#include <cmath>
#include <map>
#include <string>

using Kernel = void (*)(const double*, const double*, double*);
static std::map<std::string, Kernel> kernels;

#define KERNEL(name)                                                                            \
  extern "C" __global__ void name(const double* __restrict__ xs, const double* __restrict__ ys, \
                                  double* __restrict__ results)
#define LOAD                                                                    \
  const unsigned i = (blockIdx.y * gridDim.x + blockIdx.x) * 256 + threadIdx.x; \
  double x = xs[i], y = ys[i];
#define STEP(name, stride)      \
  sum += workload_##name(x, y); \
  x += (stride);                \
  y += (stride);
#define LOOP(name, stride)                                                           \
  LOAD double sum = 0;                                                               \
  _Pragma("unroll 1") for (int step = 0; step < 64; ++step){STEP(name, stride) STEP( \
      name, stride) STEP(name, stride) STEP(name, stride)} results[i] = sum;
#define HELPER static __device__ __forceinline__
#define WORKLOAD(name)                                                             \
  HELPER double workload_##name(double x, double y);                               \
  KERNEL(name##_once) { LOAD results[i] = workload_##name(x, y); }                 \
  KERNEL(name##_loop){LOOP(name, 1e-6)} KERNEL(name##_still) {                     \
    const double zero = gridDim.z - 1;                                             \
    LOOP(name, zero)                                                               \
  }                                                                                \
  static const bool registered_##name =                                            \
      (kernels[#name "_once"] = name##_once, kernels[#name "_loop"] = name##_loop, \
       kernels[#name "_still"] = name##_still, true);                              \
  HELPER double workload_##name(const double x, const double y)
#define LENGTH hypot
// CUDA has none.
#define tanpi(x) (sinpi(x) / cospi(x))
#define inversesqrt rsqrt
#define mod(x, y) fmod(x, y)
#define roundEven rint
#define fract(x) ((x) - floor(x))
#define OUT &
#include "workloads.glsl"

#define CHECK(call) \
  if (const cudaError_t error = (call); error != cudaSuccess) return cudaGetErrorString(error)

static double *xs, *ys, *results;
static size_t threads, tiles;

extern "C" const char* Open(size_t thread_count, size_t tile_count, char (*device_name)[256]) {
  threads = thread_count;
  tiles = tile_count;
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  std::copy_n(properties.name, sizeof(*device_name), *device_name);
  for (double** buffer : {&xs, &ys, &results}) {
    CHECK(cudaMalloc(buffer, threads * tiles * sizeof(double)));
  }
  return nullptr;
}

extern "C" const char* Load(int operand, const double* values) {
  double* buffer = operand == 0 ? xs : ys;
  const size_t bytes = threads * sizeof(double);
  CHECK(cudaMemcpy(buffer, values, bytes, cudaMemcpyHostToDevice));
  for (size_t tile = 1; tile < tiles; ++tile) {
    CHECK(cudaMemcpy(buffer + tile * threads, buffer, bytes, cudaMemcpyDeviceToDevice));
  }
  return nullptr;
}

// The launches are queued together, so that the events see none of the host's latency.
extern "C" const char* Time(const char* name, unsigned tile_count, int runs, double* best) {
  std::map<int, cudaEvent_t> events;
  for (int run = 0; run <= runs; ++run) CHECK(cudaEventCreate(&events[run]));
  for (int run = 0; run <= runs; ++run) {
    kernels.at(name)<<<dim3(threads / 256, tile_count), 256>>>(xs, ys, results);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(events[run]));
  }
  CHECK(cudaDeviceSynchronize());
  *best = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    float milliseconds = 0;
    CHECK(cudaEventElapsedTime(&milliseconds, events[run], events[run + 1]));
    *best = std::min(*best, milliseconds * 1e-3);
  }
  for (const auto& [run, event] : events) CHECK(cudaEventDestroy(event));
  return nullptr;
}

extern "C" const char* Read(double* values, size_t count) {
  CHECK(cudaMemcpy(values, results, count * sizeof(double), cudaMemcpyDeviceToHost));
  return nullptr;
}
