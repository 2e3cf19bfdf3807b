cmake_minimum_required(VERSION 3.20)
project(run_sweep LANGUAGES C)

find_package(pendsweep 1 REQUIRED)
add_executable(run_sweep run_sweep.c)
target_link_libraries(run_sweep PRIVATE pendsweep::pendsweep)
