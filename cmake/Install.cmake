# The installed tree mirrors the build tree. sigilc finds its files relative to itself, so the folder names are fixed.
install(TARGETS sigilc RUNTIME DESTINATION bin)
# Some builds of GCC add a run path into their own directory, which the installed sigilc does not use.
install(CODE [[file(RPATH_REMOVE FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/sigilc")]])
install(DIRECTORY runtime/ DESTINATION include/sigil FILES_MATCHING PATTERN "*.h" PATTERN stdlib EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/sigil DESTINATION lib)
install(DIRECTORY runtime/stdlib DESTINATION share/sigil)
install(DIRECTORY docs/ DESTINATION share/doc/sigilc/docs PATTERN sigilc.1 EXCLUDE)
install(FILES README.md LICENSE DESTINATION share/doc/sigilc)
install(FILES docs/sigilc.1 DESTINATION share/man/man1)
install(FILES cmake/completion.bash DESTINATION share/bash-completion/completions RENAME sigilc)
install(DIRECTORY grammar/ DESTINATION share/sigil/editors FILES_MATCHING PATTERN "*.tmLanguage.json")

include(CMakePackageConfigHelpers)
write_basic_package_version_file(SigilConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/SigilConfig.cmake ${PROJECT_BINARY_DIR}/SigilConfigVersion.cmake DESTINATION lib/cmake/Sigil)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The sigilc authors")
set(CPACK_PACKAGE_DESCRIPTION "sigilc lowers Sigil to C++ and links it against a small fiber runtime.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside sigilc's own libraries: what the programs that it builds link. Debian 12 has no package of GCC 16, so sigilc
# checks the compiler when it runs.
file(STRINGS cmake/packages.txt program_packages REGEX " programs$")
list(TRANSFORM program_packages REPLACE " .*" "")
list(JOIN program_packages ", " program_packages)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${program_packages}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++-16, mold")
include(CPack)
