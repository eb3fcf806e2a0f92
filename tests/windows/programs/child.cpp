// A Windows program for `run` to start: child STATUS [WORD...].
// It copies its input to its output, prints each word as <word> in UTF-8, and exits with STATUS.
// The word $NAME stands for the value of that variable.

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

int wmain(int argc, wchar_t** argv) {
  for (std::FILE* stream : {stdin, stdout}) _setmode(_fileno(stream), _O_BINARY);
  for (int byte = 0; (byte = std::getchar()) != EOF;) std::putchar(byte);
  for (int i = 2; i < argc; ++i) {
    const wchar_t* wide = argv[i][0] == L'$' ? _wgetenv(argv[i] + 1) : argv[i];
    const std::u8string word = std::filesystem::path(wide).u8string();
    std::printf("<%s>", reinterpret_cast<const char*>(word.c_str()));
  }
  return std::stoi(argv[1]);
}
