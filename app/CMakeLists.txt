find_package(CLI11 REQUIRED)
find_package(Qt6Keychain REQUIRED)

file(GLOB subjects LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(FILTER subjects EXCLUDE REGEX "\\.")

add_library(ratescope_app STATIC)
ratescope_add_sources(ratescope_app ${subjects})
target_link_libraries(ratescope_app
    PUBLIC ratescope_ui Qt6::Network
    PRIVATE CLI11::CLI11 Qt6::Sql Qt6Keychain::Qt6Keychain)
target_compile_definitions(ratescope_app PUBLIC RATESCOPE_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(ratescope_app resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

add_executable(ratescope main.cpp)
target_link_libraries(ratescope PRIVATE ratescope_app)
