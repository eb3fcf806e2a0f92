#include "bench/math/table.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace spirv_fix_f64::bench {
namespace {

std::string Format(const char* format, double value) {
  char text[32];
  std::snprintf(text, sizeof(text), format, value);
  return text;
}

}  // namespace

Table::Column& Table::Find(const std::string& title) {
  const auto found = std::ranges::find(columns_, title, &Column::title);
  Column& column = found != columns_.end() ? *found : columns_.emplace_back(Column{title});
  column.cells.resize(rows_ + 1);
  return column;
}

void Table::Text(const std::string& column, const std::string& text) {
  Find(column).cells.back() = text;
}

void Table::Number(const std::string& column, std::optional<double> value, const char* format,
                   Summary summary) {
  if (!value) return;
  Column& numbers = Find(column);
  numbers.cells.back() = Format(format, *value);
  numbers.values.push_back(*value);
  numbers.format = format;
  numbers.summary = summary;
}

std::string Table::Column::Summarize() const {
  if (summary == Summary::kNone) return "";
  if (summary == Summary::kMaximum) return "max " + Format(format, std::ranges::max(values));
  double logarithms = 0;
  for (const double value : values) logarithms += std::log(value);
  return "**" + Format(format, std::exp(logarithms / static_cast<double>(values.size()))) + "**";
}

void Table::Print(std::ostream& out, const std::string& heading) const {
  if (rows_ == 0) return;
  const auto print_row = [&](const auto& cell) {
    for (const Column& column : columns_) out << "| " << cell(column) << ' ';
    out << "|\n";
  };
  out << "\n## " << heading << "\n\n";
  print_row([](const Column& column) { return column.title; });
  print_row([](const Column& column) { return column.format != nullptr ? "--:" : "---"; });
  for (size_t row = 0; row < rows_; ++row) {
    print_row(
        [&](const Column& column) { return row < column.cells.size() ? column.cells[row] : ""; });
  }
  if (rows_ == 1) return;
  print_row([&](const Column& column) {
    if (&column != &columns_.front()) return column.Summarize();
    const bool has_means =
        std::ranges::count(columns_, Summary::kGeometricMean, &Column::summary) != 0;
    return std::string(has_means ? "**Geometric mean**" : "");
  });
}

}  // namespace spirv_fix_f64::bench
