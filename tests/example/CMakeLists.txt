cmake_minimum_required(VERSION 3.25)
project(RetryExample LANGUAGES CXX)

find_package(RateScope REQUIRED)
add_executable(example main.cpp)
target_link_libraries(example PRIVATE RateScope::core)
