find_package(CLI11 REQUIRED)
find_package(Qt6Keychain REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(decompressors REQUIRED IMPORTED_TARGET GLOBAL zlib libbrotlidec libzstd)

file(GLOB subjects LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER subjects EXCLUDE REGEX "\\.")

add_library(ratescope_app STATIC)
ratescope_add_sources(ratescope_app ${subjects})
target_link_libraries(ratescope_app
    PUBLIC ratescope_ui Qt6::Network
    PRIVATE CLI11::CLI11 SQLite::SQLite3 Qt6Keychain::Qt6Keychain PkgConfig::decompressors)
target_compile_definitions(ratescope_app PUBLIC RATESCOPE_VERSION="${PROJECT_VERSION}")

# Qt frees most of a request's memory on another thread than took it, which costs glibc's allocator
# a fifth of a fast run's time. Sanitizers bring an allocator of their own.
find_library(TCMALLOC tcmalloc_minimal)
if(TCMALLOC AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    target_link_libraries(ratescope_app PUBLIC ${TCMALLOC})
    target_compile_definitions(ratescope_app PRIVATE RATESCOPE_TCMALLOC)
endif()

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(ratescope_app resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

add_executable(ratescope main.cpp)
target_link_libraries(ratescope PRIVATE ratescope_app)

add_custom_command(TARGET ratescope POST_BUILD
    COMMAND ratescope man > ratescope.1
    COMMAND ratescope completion > ratescope.bash)

set(resource_dir ${PROJECT_SOURCE_DIR}/resources)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME app)
install(TARGETS ratescope)
install(FILES ${resource_dir}/desktop/ratescope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${resource_dir}/desktop/ratescope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ${resource_dir}/icons/ratescope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ratescope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ratescope.bash RENAME ratescope
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ratescope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ratescope PATTERN take EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_COMPONENTS_ALL app)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_APP_PACKAGE_NAME ratescope)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "RateScope maintainers")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "instrument for the rate limits of HTTP APIs")
set(CPACK_PACKAGE_DESCRIPTION "RateScope finds an API's limit, charts retries live, and compares retry policies.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so escapes dpkg-shlibdeps.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, qt6-qpa-plugins")
include(CPack)
