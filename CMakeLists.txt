cmake_minimum_required(VERSION 3.25)
project(RateScope VERSION 0.4.0 LANGUAGES CXX)

option(RATESCOPE_CORE_ONLY "Build only core/, which needs no Qt" OFF)
option(RATESCOPE_TESTS "Build the tests and benchmarks" ON)
option(RATESCOPE_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each subject folder as one unit")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(GNUInstallDirs)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
if(NOT MSVC)
    # As distributions build it; -O3 mostly adds compile time.
    string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
    add_compile_options(-Wall -Wextra -Wpedantic -Wnon-virtual-dtor -Wno-missing-field-initializers)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    # The generic tuning clears small structs with an instruction that is slow to start, which costs
    # a simulation a sixth of its time. This one still runs on any x86-64.
    add_compile_options(-mtune=skylake)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports these inside std::string and std::optional when optimising correct code.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

# Adds every source below the given folders. The files of one folder compile as one unit, so that
# Qt's and Boost's headers are parsed once per subject and not once per file.
function(ratescope_add_sources target)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        foreach(source IN LISTS sources)
            cmake_path(GET source PARENT_PATH subject)
            cmake_path(RELATIVE_PATH subject)
            string(MAKE_C_IDENTIFIER ${subject} subject)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${subject})
        endforeach()
        target_sources(${target} PRIVATE ${sources})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)

    # moc reruns only when a file it knows has changed, so it is given one that lists the others.
    get_target_property(sources ${target} SOURCES)
    file(CONFIGURE OUTPUT ${target}_sources.h CONTENT "// ${sources}\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}_sources.h)
endfunction()

add_subdirectory(core)

if(NOT RATESCOPE_CORE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Network Charts Svg)
    set(CMAKE_AUTOMOC ON)
    # `signals` is one of this product's own words, so Qt's keyword macros stay off.
    add_compile_definitions(QT_NO_KEYWORDS)
    add_subdirectory(ui)
    add_subdirectory(app)
endif()

if(RATESCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
