#include "passes/compact/slots.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace spirv_fix_f64::compact {
namespace {

// Time counts through the states in their order. A span covers all the times at which a cell holds
// something that will be read.
struct Span {
  void Cover(size_t time) {
    first = std::min(first, time);
    last = std::max(last, time);
  }

  size_t first = SIZE_MAX;
  size_t last = 0;
};

struct Accesses {
  Span span;
  // Both are sorted lists of states. A reader reads before it has written.
  std::vector<size_t> writers;
  std::vector<size_t> readers;
};

std::vector<Span> SpansOf(const Program& program) {
  std::vector<Accesses> cells(program.cell_types.size());
  std::vector<Span> times(program.states.size());
  std::vector<std::vector<size_t>> predecessors(program.states.size());
  size_t time = 0;
  for (size_t index = 0; index < program.states.size(); ++index) {
    const auto read = [&](Cell cell) {
      Accesses& accesses = cells[cell];
      accesses.span.Cover(time);
      if (accesses.writers.empty() || accesses.writers.back() != index) {
        accesses.readers.push_back(index);
      }
    };
    const auto write = [&](Cell cell) {
      cells[cell].span.Cover(time + 1);
      cells[cell].writers.push_back(index);
    };
    const State& state = program.states[index];
    times[index].Cover(time);
    for (const Transfer& load : state.loads) read(load.cell);
    for (const Transfer& store : state.stores) write(store.cell);
    for (const Call& call : state.calls) {
      time += 2;
      std::ranges::for_each(call.operands, read);
      std::ranges::for_each(call.results, write);
    }
    times[index].Cover(time + 1);
    time += 2;
    for (const Jump& jump : state.jumps) predecessors[jump.target].push_back(index);
  }

  // From each reader back to the writers.
  std::vector<Span> spans;
  std::vector<size_t> last_visitors(program.states.size(), SIZE_MAX);
  for (auto& [span, writers, pending] : cells) {
    while (!pending.empty()) {
      const size_t state = pending.back();
      pending.pop_back();
      span.Cover(times[state].first);
      for (const size_t earlier : predecessors[state]) {
        if (std::exchange(last_visitors[earlier], spans.size()) == spans.size()) continue;
        span.Cover(times[earlier].last);
        if (!std::ranges::binary_search(writers, earlier)) pending.push_back(earlier);
      }
    }
    spans.push_back(span);
  }
  return spans;
}

}  // namespace

Slots AssignSlots(const Program& program, Leaves& leaves) {
  const std::vector<Span> spans = SpansOf(program);
  std::vector<Cell> cells;
  for (Cell cell = 0; cell < spans.size(); ++cell) {
    if (spans[cell].first != SIZE_MAX && leaves.Fits(program.cell_types[cell])) {
      cells.push_back(cell);
    }
  }
  std::ranges::sort(cells, {}, [&](Cell cell) { return std::pair(spans[cell].first, cell); });

  Slots slots = {.of_cell = Ids(spans.size())};
  // The latest to be freed is the likeliest to be in the cache still.
  Ids free = {0};
  std::multimap<size_t, uint32_t> taken_until;
  for (const Cell cell : cells) {
    while (!taken_until.empty() && taken_until.begin()->first < spans[cell].first) {
      free.push_back(taken_until.extract(taken_until.begin()).mapped());
    }
    if (free.empty()) free.push_back(slots.count++);
    slots.of_cell[cell] = free.back();
    taken_until.emplace(spans[cell].last, free.back());
    free.pop_back();
  }
  return slots;
}

}  // namespace spirv_fix_f64::compact
