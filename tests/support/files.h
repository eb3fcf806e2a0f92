#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_fix_f64::test {

using Spirv = std::vector<uint32_t>;

// These throw std::runtime_error, as does everything in tests/support.
std::string ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, std::string_view bytes);
Spirv ReadSpirv(const std::filesystem::path& path);
void WriteSpirv(const std::filesystem::path& path, const Spirv& words);

// A new empty folder, removed with all it holds at the end of the scope.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace spirv_fix_f64::test
