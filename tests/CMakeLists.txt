# One executable per file, built on request: bench/probe.cpp gives bench_probe.
function(ratescope_add_programs group prefix folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_executable(${prefix}${name} EXCLUDE_FROM_ALL ${source})
        target_link_libraries(${prefix}${name} PRIVATE ${ARGN})
        set_target_properties(${prefix}${name} PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
        add_dependencies(${group} ${prefix}${name})
    endforeach()
endfunction()

add_custom_target(benchmarks)
ratescope_add_programs(benchmarks bench_ bench ratescope_core)

if(RATESCOPE_FUZZ)
    add_custom_target(fuzzers ALL)
else()
    add_custom_target(fuzzers)
endif()
ratescope_add_programs(fuzzers fuzz_ fuzz ratescope_core -fsanitize=fuzzer)

# The example is built as an outside project would build it: against the installed package.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME package.install
    COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --component core --prefix ${prefix})
add_test(NAME package.example
    COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/example example
        --build-generator ${CMAKE_GENERATOR}
        --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}
        --test-command example)
set_tests_properties(package.install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(package.example PROPERTIES FIXTURES_REQUIRED installed
    PASS_REGULAR_EXPRESSION "attempt 2: 429. Waits 2 s.*attempt 3: 200")
# So that clang-tidy reads it too.
add_library(example_source OBJECT EXCLUDE_FROM_ALL example/main.cpp)
target_link_libraries(example_source PRIVATE ratescope_core)

if(RATESCOPE_CORE_ONLY)
    return()
endif()

find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# One executable per folder. CTest runs each class in it, named as its file, on its own. A class that
# skips anything is reported as skipped, not as passed.
function(ratescope_add_tests layer)
    add_executable(${layer}_tests)
    ratescope_add_sources(${layer}_tests ${layer})
    target_link_libraries(${layer}_tests PRIVATE ratescope_test_runner ${ARGN})
    # Optimising the tests themselves would take longer than it saves.
    target_compile_options(${layer}_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
    file(GLOB_RECURSE classes CONFIGURE_DEPENDS ${layer}/*Test.cpp)
    foreach(source IN LISTS classes)
        cmake_path(GET source STEM class)
        add_test(NAME ${layer}.${class} COMMAND ${layer}_tests ${class})
        set_tests_properties(${layer}.${class} PROPERTIES TIMEOUT 300
            SKIP_REGULAR_EXPRESSION "Totals: [0-9]+ passed, 0 failed, [1-9]")
    endforeach()
endfunction()

add_library(ratescope_test_runner STATIC support/Test.cpp)
target_link_libraries(ratescope_test_runner PUBLIC ratescope_core Qt6::Test rapidcheck)
target_compile_definitions(ratescope_test_runner PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

ratescope_add_tests(core)

add_library(ratescope_test_support STATIC)
ratescope_add_sources(ratescope_test_support support/world)
target_link_libraries(ratescope_test_support PUBLIC ratescope_test_runner ratescope_app)
target_compile_definitions(ratescope_test_support PUBLIC PROGRAM="$<TARGET_FILE:ratescope>")
add_dependencies(ratescope_test_support ratescope)

ratescope_add_tests(app ratescope_test_support)
ratescope_add_programs(benchmarks bench_ bench/app ratescope_test_support)
ratescope_add_programs(benchmarks bench_ bench/bare Qt6::Network)
