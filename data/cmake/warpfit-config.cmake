# find_package(Warpfit) gives the program as Warpfit::warpfit, and the function warpfit_check().
# docs/cmake-and-ci.md describes it.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE "Warpfit needs CMake 3.20 or later.")
  return()
endif()

# This file is installed in share/cmake/warpfit, and is in the tarball's cmake folder.
find_program(WARPFIT_PROGRAM warpfit
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/.."
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT WARPFIT_PROGRAM)
  set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
  set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE
    "The program warpfit was not found. Set WARPFIT_PROGRAM to its path.")
  return()
endif()

if(NOT TARGET Warpfit::warpfit)
  add_executable(Warpfit::warpfit IMPORTED)
  set_target_properties(Warpfit::warpfit PROPERTIES IMPORTED_LOCATION "${WARPFIT_PROGRAM}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/warpfit-check.cmake")
