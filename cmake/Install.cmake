# What `cmake --install` and CPack ship. The layer installs itself. Installed files refer to each
# other by relative paths, so that a prefix can be moved.

include(CMakePackageConfigHelpers)

set(private_dir ${CMAKE_INSTALL_LIBDIR}/spirv-fix-f64)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spirv-fix-f64)

install(TARGETS spirv-fix-f64 spirv_fix_f64_c spirv_fix_f64 spirv_fix_f64_passes
        EXPORT spirv-fix-f64-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/spirv-fix-f64 TYPE INCLUDE)
configure_file(docs/spirv-fix-f64.1.in spirv-fix-f64.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spirv-fix-f64.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/spirv-fix-f64)
install(DIRECTORY docs/ DESTINATION ${doc_dir} PATTERN *.in EXCLUDE)
install(FILES LICENSE DESTINATION ${doc_dir})
foreach(library spirv-tools spirv-cross SPIRV-Headers)
  install(FILES ${${library}_SOURCE_DIR}/LICENSE DESTINATION ${doc_dir} RENAME LICENSE.${library}
          OPTIONAL)
endforeach()
set(cli11_license /usr/share/doc/libcli11-dev/copyright)
if(cli11_SOURCE_DIR)
  set(cli11_license ${cli11_SOURCE_DIR}/LICENSE)
endif()
install(FILES ${cli11_license} DESTINATION ${doc_dir} RENAME LICENSE.CLI11 OPTIONAL)

# The libraries under the C++ API go in a folder of our own, where they clash with no other copy.
set(bundled_archives "")
foreach(library spirv-cross-msl spirv-cross-glsl spirv-cross-core SPIRV-Tools-opt SPIRV-Tools-static)
  set(archive ${CMAKE_STATIC_LIBRARY_PREFIX}${library}${CMAKE_STATIC_LIBRARY_SUFFIX})
  install(FILES $<TARGET_FILE:${library}> DESTINATION ${private_dir} RENAME ${archive})
  string(APPEND bundled_archives " ${archive}")
endforeach()
install(DIRECTORY ${spirv-tools_SOURCE_DIR}/include DESTINATION ${private_dir}
        PATTERN linker.hpp EXCLUDE)

install(EXPORT spirv-fix-f64-targets NAMESPACE spirv-fix-f64:: DESTINATION ${package_dir})
configure_package_config_file(cmake/spirv-fix-f64-config.cmake.in package/spirv-fix-f64-config.cmake
                              INSTALL_DESTINATION ${package_dir}
                              PATH_VARS private_dir CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(package/spirv-fix-f64-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES cmake/AddShaders.cmake cmake/CompileShader.cmake cmake/WriteCArray.cmake
        DESTINATION ${package_dir})

set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_include ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH pkgconfig_to_bin ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_BINDIR})
configure_file(cmake/spirv-fix-f64.pc.in spirv-fix-f64.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spirv-fix-f64.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(SPIRV_FIX_F64_DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(SPIRV_FIX_F64_DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The spirv-fix-f64 project")
  set(CPACK_PACKAGE_VENDOR "The spirv-fix-f64 project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "A command, libraries, a CMake build step and a Vulkan layer.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS glslang-tools)
  include(CPack)
endif()
