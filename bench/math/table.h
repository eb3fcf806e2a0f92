#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace spirv_fix_f64::bench {

// A Markdown table of labels and numbers.
class Table {
 public:
  enum class Summary { kNone, kGeometricMean, kMaximum };

  // These add a cell to the current row. A column is known by its title.
  void Text(const std::string& column, const std::string& text);
  // `format` is printf's. A summary covers the rows that have a value.
  void Number(const std::string& column, std::optional<double> value, const char* format,
              Summary summary = Summary::kNone);
  void EndRow() { ++rows_; }

  // Prints nothing if there are no rows. The last row holds the summaries.
  void Print(std::ostream& out, const std::string& heading) const;

 private:
  struct Column {
    std::string title;
    std::vector<std::string> cells = {};
    std::vector<double> values = {};
    const char* format = nullptr;
    Summary summary = Summary::kNone;

    std::string Summarize() const;
  };

  Column& Find(const std::string& title);

  std::vector<Column> columns_;
  size_t rows_ = 0;
};

}  // namespace spirv_fix_f64::bench
