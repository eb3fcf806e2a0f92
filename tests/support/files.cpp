#include "tests/support/files.h"

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

namespace spirv_fix_f64::test {

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

Spirv ReadSpirv(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path);
  if (bytes.empty() || bytes.size() % sizeof(uint32_t) != 0) {
    throw std::runtime_error(path.string() + " is not a SPIR-V binary");
  }
  Spirv words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

void WriteSpirv(const std::filesystem::path& path, const Spirv& words) {
  WriteFile(path, {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
}

TempFolder::TempFolder() {
  std::random_device random;
  do {
    path_ = std::filesystem::temp_directory_path() / ("spirv-fix-f64-" + std::to_string(random()));
  } while (!create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace spirv_fix_f64::test
