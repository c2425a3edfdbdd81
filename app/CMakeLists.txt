find_package(CLI11 REQUIRED)
find_package(Qt6Keychain REQUIRED)

file(GLOB subjects LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER subjects EXCLUDE REGEX "\\.")

add_library(ratescope_app STATIC)
ratescope_add_sources(ratescope_app ${subjects})
target_link_libraries(ratescope_app
    PUBLIC ratescope_core Qt6::Network Qt6::Widgets
    PRIVATE CLI11::CLI11 Qt6::Sql Qt6Keychain::Qt6Keychain)
target_compile_definitions(ratescope_app PUBLIC RATESCOPE_VERSION="${PROJECT_VERSION}")

add_executable(ratescope main.cpp)
target_link_libraries(ratescope PRIVATE ratescope_app)
