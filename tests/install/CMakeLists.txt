cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(scenetool 0.1 REQUIRED)

add_executable(draw draw.c)
target_link_libraries(draw scenetool::scenetool)

add_executable(draw_static draw.c)
target_link_libraries(draw_static scenetool::static)

add_executable(load_scene ../examples/load_scene.c)
target_link_libraries(load_scene scenetool::pack)
