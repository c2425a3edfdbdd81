find_package(Boost 1.74 REQUIRED CONFIG)
find_package(date REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)

add_library(ratescope_core STATIC)
ratescope_add_sources(ratescope_core .)
target_include_directories(ratescope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ratescope_core
    PUBLIC Boost::headers fmt::fmt nlohmann_json::nlohmann_json
    PRIVATE date::date PkgConfig::re2)
