#include "passes/compact/heat.h"

#include <optional>
#include <unordered_map>
#include <vector>

#include "passes/compact/nesting.h"

namespace spirv_fix_f64::compact {
namespace {

using enum spv::Op;

// Of a loop that shows no bound.
constexpr double kManyTrips = 1000;

// As in `i < 12`. A loop that starts below zero only seems shorter than it is.
double TripsOf(const Module& module, const Instruction& branch) {
  const Instruction& test = module.definition(WordOf(branch, 0));
  if (test.opcode() != OpSLessThan && test.opcode() != OpULessThan) return kManyTrips;
  const auto bound = module.ConstantValue(WordOf(test, 1));
  return bound.value_or(0) == 0 ? kManyTrips : *bound;
}

// A function's body, or a loop in it.
struct Stretch {
  uint32_t depth = 0;
  double weight = 0;
  // The same, with each small loop counted once for each trip.
  double work = 0;
  std::optional<double> trips = {};
};

}  // namespace

bool DwellsInSmallLoops(const Module& module, const CallGraph& graph, uint32_t root,
                        const Weight& weight, double largest_loop, uint32_t first_own_id) {
  std::unordered_map<uint32_t, Stretch> functions;
  for (const uint32_t id : graph.order()) {
    std::vector<Stretch> open(1);
    const auto leave_loops = [&](uint32_t depth) {
      while (open.back().depth > depth) {
        const Stretch loop = open.back();
        open.pop_back();
        open.back().weight += loop.weight;
        open.back().work += loop.work * (loop.weight > largest_loop || id >= first_own_id
                                             ? 1
                                             : loop.trips.value_or(kManyTrips));
      }
    };
    for (const Nesting::Block& block : Nesting(*graph.Find(id)).blocks) {
      leave_loops(block.entry_depth);
      if (block.repeat_depth != 0) open.push_back({block.repeat_depth});
      Stretch& stretch = open.back();
      for (const Instruction& instruction : *block.code) {
        const double own = weight(instruction);
        const Stretch callee = instruction.opcode() == OpFunctionCall
                                   ? functions.at(WordOf(instruction, 0))
                                   : Stretch();
        stretch.weight += own + callee.weight;
        stretch.work += own + callee.work;
        if (instruction.opcode() == OpBranchConditional && !stretch.trips) {
          stretch.trips = TripsOf(module, instruction);
        }
      }
    }
    leave_loops(0);
    functions[id] = open.back();
    if (id == root) return open.back().work > 1.5 * open.back().weight;
  }
  return false;
}

}  // namespace spirv_fix_f64::compact
