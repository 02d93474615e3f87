cmake_minimum_required(VERSION 3.13)
project(pendulum C)

find_package(uni 0.1 REQUIRED)
add_executable(pendulum pendulum.c)
target_link_libraries(pendulum uni::uni m)

if(TARGET uni::export)
  add_executable(exporter exporter.c)
  target_link_libraries(exporter uni::export)
endif()
