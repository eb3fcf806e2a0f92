#include "bench/math/race.h"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cmath>
#include <thread>

#include "tests/support/oracle.h"

namespace spirv_fix_f64::bench {
namespace {

struct Fractions {
  std::vector<double> x;
  std::vector<double> y;
};

void Load(const std::vector<Contestant>& contestants, int operand, const Range& range,
          const std::vector<double>& fractions) {
  const std::vector<double> values = range.At(fractions);
  for (const Contestant& contestant : contestants) contestant.side->Load(operand, values);
}

Heat RunHeat(Heat heat, const std::vector<Contestant>& contestants, const Size& size,
             size_t samples) {
  const std::string kernel = heat.workload->name + (heat.is_loop ? "_loop" : "_once");
  const double calls = size.threads * (heat.is_loop ? kCallsPerLoop : size.tiles);
  for (const Contestant& contestant : contestants) {
    std::optional<Score>& score = heat.scores.emplace_back();
    if (const auto timing = contestant.side->Time(kernel, heat.is_loop ? 1 : size.tiles)) {
      score = Score{calls / timing->seconds, *timing, contestant.side->Read(samples)};
    }
  }
  return heat;
}

void MeasureDifferences(Heat& heat) {
  const std::vector<double>& first = heat.scores.front()->results;
  for (std::optional<Score>& score : heat.scores) {
    if (!score) continue;
    double largest = 0, difference = 0;
    for (size_t i = 0; i < first.size(); ++i) {
      const double gap = std::abs(score->results[i] - first[i]);
      largest = std::max(largest, std::abs(first[i]));
      difference = std::max(difference, std::isnan(gap) ? HUGE_VAL : gap);
    }
    score->difference = difference / largest;
  }
}

void MeasureUlp(Heat& heat, const Fractions& fractions, size_t samples) {
  const Workload& workload = *heat.workload;
  if (heat.is_loop || !workload.is_function()) return;
  std::string instruction = workload.name;
  instruction[0] = static_cast<char>(std::toupper(instruction[0]));
  for (size_t i = 0; i < samples; ++i) {
    const test::Truth truth(
        instruction, {workload.x[heat.range].At(fractions.x[i]), workload.y.At(fractions.y[i])});
    for (std::optional<Score>& score : heat.scores) {
      if (!score) continue;
      score->worst_ulp = std::max(score->worst_ulp.value_or(0), truth.ErrorOf(score->results[i]));
    }
  }
}

}  // namespace

std::vector<Heat> Race(const std::vector<Workload>& workloads,
                       const std::vector<Contestant>& contestants, const Size& size,
                       size_t samples) {
  const Fractions fractions = {RandomFractions(size.threads, 1), RandomFractions(size.threads, 2)};
  std::vector<Heat> heats;
  for (const Workload& workload : workloads) {
    Load(contestants, 1, workload.y, fractions.y);
    for (size_t range = 0; range < workload.x.size(); ++range) {
      Load(contestants, 0, workload.x[range], fractions.x);
      for (const bool is_loop : {true, false}) {
        heats.push_back(RunHeat({&workload, range, is_loop, {}}, contestants, size, samples));
      }
    }
  }

  // Only now, so that a busy host cannot disturb the timings.
  std::atomic<size_t> next = 0;
  std::vector<std::thread> threads(std::max(1u, std::thread::hardware_concurrency()));
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (size_t i = next++; i < heats.size(); i = next++) {
        MeasureDifferences(heats[i]);
        MeasureUlp(heats[i], fractions, samples);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return heats;
}

}  // namespace spirv_fix_f64::bench
