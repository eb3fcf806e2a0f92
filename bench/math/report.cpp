#include "bench/math/report.h"

#include <algorithm>

#include "bench/math/table.h"

namespace spirv_fix_f64::bench {
namespace {

using enum Workload::Kind;
using enum Table::Summary;

// Calls visit(name, score) for each contestant that ran in the heat.
template <class Visit>
void ForEachScore(const std::vector<Contestant>& contestants, const Heat& heat, Visit visit) {
  for (size_t i = 0; i < contestants.size(); ++i) {
    if (heat.scores[i]) visit(contestants[i].name, *heat.scores[i]);
  }
}

class Report {
 public:
  Report(const std::vector<Contestant>& contestants, const std::vector<Heat>& heats)
      : contestants_(contestants), heats_(heats) {}

  // A row for each workload of the kind, which `fill` completes from that workload's loop kernel.
  template <class Fill>
  Table Rows(Workload::Kind kind, size_t range, Fill fill) const {
    Table table;
    for (const Heat& heat : heats_) {
      if (heat.workload->kind != kind || heat.range != range || !heat.is_loop) continue;
      table.Text(heat.workload->is_function() ? "Function" : "Kernel", heat.workload->name);
      fill(table, heat);
      table.EndRow();
    }
    return table;
  }

  const Heat& OneCall(const Heat& loop) const {
    return *std::ranges::find_if(heats_, [&](const Heat& heat) {
      return heat.workload == loop.workload && heat.range == loop.range && !heat.is_loop;
    });
  }

  void AddSpeeds(Table& table, const Heat& heat) const {
    std::optional<double> peer;
    ForEachScore(contestants_, heat, [&](const std::string& name, const Score& score) {
      table.Number(name + " G/s", score.calls_per_second * 1e-9,
                   score.calls_per_second < 1e11 ? "%.3g" : "%.0f", kGeometricMean);
      if (name == kPeerName) peer = score.calls_per_second;
    });
    if (!peer) return;
    ForEachScore(contestants_, heat, [&](const std::string& name, const Score& score) {
      if (name == kPeerName) return;
      table.Number(name + " / " + kPeerName, score.calls_per_second / *peer, "%.2f",
                   kGeometricMean);
    });
  }

  void AddErrors(Table& table, const Heat& heat) const {
    ForEachScore(contestants_, heat, [&](const std::string& name, const Score& score) {
      table.Number(name + " worst ULP", score.worst_ulp, "%.2f", kMaximum);
      if (!score.worst_ulp && name != contestants_.front().name) {
        table.Number(name + " differs by", score.difference, "%.0e", kMaximum);
      }
    });
  }

  void AddCosts(Table& table, const Heat& heat, const std::string& shape) const {
    ForEachScore(contestants_, heat, [&](std::string name, const Score& score) {
      if (name == kPeerName) return;
      name += ", " + shape;
      table.Number(name + ": kB", static_cast<double>(score.timing.module_bytes) * 1e-3, "%.1f",
                   kGeometricMean);
      table.Number(name + ": ms", score.timing.compile_seconds * 1e3, "%.0f", kGeometricMean);
    });
  }

 private:
  const std::vector<Contestant>& contestants_;
  const std::vector<Heat>& heats_;
};

}  // namespace

void PrintMarkdown(std::ostream& out, const std::vector<Contestant>& contestants,
                   const std::vector<Heat>& heats) {
  for (const Contestant& contestant : contestants) {
    out << "- " << contestant.name << ": " << contestant.side->Describe() << '\n';
  }
  const Report report(contestants, heats);
  const auto loop = [&](Table& table, const Heat& heat) {
    table.Text("x", heat.workload->x[heat.range].Describe());
    report.AddSpeeds(table, heat);
    report.AddErrors(table, report.OneCall(heat));
  };
  const auto one_call = [&](Table& table, const Heat& heat) {
    report.AddSpeeds(table, report.OneCall(heat));
  };
  const auto costs = [&](Table& table, const Heat& heat) {
    report.AddCosts(table, report.OneCall(heat), "one call");
    report.AddCosts(table, heat, "loop");
  };
  for (const auto& [kind, name, title] : kGroupsOfWorkloads) {
    const std::string heading = title;
    for (size_t range = 0; range < kRangeNames.size(); ++range) {
      report.Rows(kind, range, loop)
          .Print(out, heading + " in a loop, " + kRangeNames[range] + " range");
    }
    report.Rows(kind, 0, one_call).Print(out, heading + ", one call a thread");
  }
  report.Rows(kWholeKernel, 0, costs).Print(out, "Module size and pipeline compile time");
  report.Rows(kReference, 0, loop).Print(out, "For reference, in a loop");
  report.Rows(kReference, 0, one_call).Print(out, "For reference, one call a thread");
}

void PrintTsv(std::ostream& out, const std::vector<Contestant>& contestants,
              const std::vector<Heat>& heats) {
  out << "workload\trange\tkernel\tside\tgiga_calls_per_second\tworst_ulp\tdifference\t"
         "module_bytes\tcompile_seconds\n";
  for (const Heat& heat : heats) {
    ForEachScore(contestants, heat, [&](const std::string& name, const Score& score) {
      out << heat.workload->name << '\t' << kRangeNames[heat.range] << '\t'
          << (heat.is_loop ? "loop" : "once") << '\t' << name << '\t'
          << score.calls_per_second * 1e-9 << '\t';
      if (score.worst_ulp) out << *score.worst_ulp;
      out << '\t' << score.difference << '\t' << score.timing.module_bytes << '\t'
          << score.timing.compile_seconds << '\n';
    });
  }
}

bool PrintFaults(std::ostream& out, const std::vector<Contestant>& contestants,
                 const std::vector<Heat>& heats) {
  bool found = false;
  for (const Heat& heat : heats) {
    // Compilers may merge a loop's steps of x, which matters near a pole and where x is huge.
    const std::string& workload = heat.workload->name;
    const bool is_sensitive = workload == "tan" || workload == "tanpi" ||
                              workload.ends_with("gamma") || workload == "huge_sin";
    const double tolerance = heat.is_loop && is_sensitive ? 1e-3 : 1e-9;
    ForEachScore(contestants, heat, [&](const std::string& name, const Score& score) {
      const bool is_inaccurate = name != kPeerName && score.worst_ulp >= 1.0;
      if (!is_inaccurate && score.difference <= tolerance) return;
      found = true;
      out << heat.workload->name << (heat.is_loop ? " in a loop, " : ", ")
          << kRangeNames[heat.range] << " range: " << name;
      if (is_inaccurate) {
        out << " is off by " << *score.worst_ulp << " ULP\n";
      } else {
        out << " differs from " << contestants.front().name << " by " << score.difference << '\n';
      }
    });
  }
  return found;
}

}  // namespace spirv_fix_f64::bench
