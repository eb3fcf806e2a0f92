// stays_loaded DLL exits with 0 if the library loads, and is still there after it has been freed.

#include <windows.h>

int main(int /*argc*/, char** argv) {
  const HMODULE library = LoadLibraryA(argv[1]);
  return library && FreeLibrary(library) && GetModuleHandleA(argv[1]) ? 0 : 1;
}
