// Windows only. The loader frees a layer with each instance, and the fixed modules would go with
// it.

#include <windows.h>

extern "C" BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void* /*reserved*/) {
  HMODULE pinned = nullptr;
  return reason != DLL_PROCESS_ATTACH ||
         GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                            reinterpret_cast<const wchar_t*>(library), &pinned);
}
