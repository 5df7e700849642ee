# warpfit_check([TARGET] <target>
#               [LAUNCHES <file>...] [POLICY <file>] [BASELINE <file>] [REQUIRE_ALL]
#               [MIN_OCCUPANCY <percent>] [NO_SPILLS] [THREADS <count>] [GPU <name>]
#               [KERNELS <pattern>...] [REPORT <file>] [NO_SOURCE] [OPTIONS <flag>...])
#
# Adds <target>_warpfit to the default build, which fails if the target's kernels do.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# The flags that the caller's arg_ variables stand for, in "flags".
function(_warpfit_make_flags)
  set(flags --check)
  foreach(keyword MIN_OCCUPANCY THREADS GPU POLICY NO_SPILLS REQUIRE_ALL)
    string(TOLOWER "--${keyword}" flag)
    string(REPLACE "_" "-" flag "${flag}")
    if(keyword MATCHES "NO_SPILLS|REQUIRE_ALL")
      if(arg_${keyword})
        list(APPEND flags "${flag}")
      endif()
    elseif(DEFINED arg_${keyword})
      list(APPEND flags "${flag}=${arg_${keyword}}")
    endif()
  endforeach()
  list(TRANSFORM arg_KERNELS PREPEND "--kernel=")
  set(flags ${flags} ${arg_KERNELS} ${arg_OPTIONS} PARENT_SCOPE)
endfunction()

# Makes each path in these variables absolute, from the caller's source folder.
macro(_warpfit_make_absolute)
  foreach(variable ${ARGN})
    if(DEFINED ${variable})
      set(paths)
      foreach(path IN LISTS ${variable})
        cmake_path(ABSOLUTE_PATH path NORMALIZE)
        list(APPEND paths "${path}")
      endforeach()
      set(${variable} "${paths}")
    endif()
  endforeach()
endmacro()

# The arguments that add the launch sites of the caller's target, in "project". They are empty unless
# CMake can write the commands with which nvcc compiles it. The build runs those commands itself, so
# they are trusted.
function(_warpfit_find_project)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  get_target_property(is_imported "${arg_TARGET}" IMPORTED)
  get_target_property(target "${arg_TARGET}" ALIASED_TARGET)
  if(NOT target)
    set(target "${arg_TARGET}")
  endif()
  get_target_property(sources "${target}" SOURCES)
  set(has_cuda FALSE)
  foreach(source IN LISTS sources)
    get_source_file_property(language "${source}" TARGET_DIRECTORY "${target}" LANGUAGE)
    if(source MATCHES "\\.cu>*$" OR language STREQUAL "CUDA")
      set(has_cuda TRUE)
    endif()
  endforeach()

  set(project "" PARENT_SCOPE)
  if(has_cuda AND NOT arg_NO_SOURCE AND NOT is_imported AND NOT is_multi_config
      AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND CMAKE_GENERATOR MATCHES "Makefiles|Ninja")
    set_target_properties("${target}" PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    set(project "${CMAKE_BINARY_DIR}/compile_commands.json" "--target=${target}" --trust
      PARENT_SCOPE)
  endif()
endfunction()

function(warpfit_check)
  cmake_parse_arguments(PARSE_ARGV 0 arg
    "NO_SPILLS;REQUIRE_ALL;NO_SOURCE"
    "TARGET;POLICY;BASELINE;MIN_OCCUPANCY;THREADS;GPU;REPORT"
    "LAUNCHES;KERNELS;OPTIONS")
  if(NOT DEFINED arg_TARGET)
    list(POP_FRONT arg_UNPARSED_ARGUMENTS arg_TARGET)
  endif()
  if(NOT "${arg_UNPARSED_ARGUMENTS}" STREQUAL "")
    message(FATAL_ERROR "warpfit_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "warpfit_check: no value follows ${arg_KEYWORDS_MISSING_VALUES}")
  elseif(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "warpfit_check: there is no target \"${arg_TARGET}\"")
  elseif(arg_REQUIRE_ALL AND NOT DEFINED arg_BASELINE)
    message(FATAL_ERROR "warpfit_check: REQUIRE_ALL needs a BASELINE")
  endif()

  get_target_property(type "${arg_TARGET}" TYPE)
  if(type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|UNKNOWN)_LIBRARY)$")
    set(code "$<TARGET_FILE:${arg_TARGET}>")
  elseif(type STREQUAL "OBJECT_LIBRARY" AND NOT DEFINED arg_BASELINE)
    set(code "$<TARGET_OBJECTS:${arg_TARGET}>")
  else()
    message(FATAL_ERROR "warpfit_check: \"${arg_TARGET}\" is not built into one file. "
      "Check the library or program that its code is linked into.")
  endif()

  # A target may be checked several times, such as for several GPUs.
  string(REPLACE "::" "_" base "${arg_TARGET}_warpfit")
  set(name "${base}")
  set(count 1)
  while(TARGET "${name}")
    math(EXPR count "${count} + 1")
    set(name "${base}${count}")
  endwhile()

  if(NOT DEFINED arg_REPORT)
    set(arg_REPORT "${name}.txt")
  endif()
  cmake_path(ABSOLUTE_PATH arg_REPORT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  _warpfit_make_absolute(arg_LAUNCHES arg_POLICY arg_BASELINE)
  _warpfit_make_flags()
  _warpfit_find_project()

  set(command report)
  if(DEFINED arg_BASELINE)
    set(command diff "${arg_BASELINE}")

    # Run from the target's folder, so that the file holds no path of one machine.
    add_custom_target("${name}_baseline"
      COMMAND Warpfit::warpfit report "$<TARGET_FILE_NAME:${arg_TARGET}>" ${project}
        --format json --output "${arg_BASELINE}"
      WORKING_DIRECTORY "$<TARGET_FILE_DIR:${arg_TARGET}>"
      COMMENT "Saving the kernels of ${arg_TARGET} as its baseline"
      VERBATIM)
    add_dependencies("${name}_baseline" "${arg_TARGET}")
  endif()

  # The stamp is made only after a pass, so that a failure stays one until its cause is gone.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}$<CONFIG>.stamp")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${stamp}"
    COMMAND Warpfit::warpfit ${command} "${code}" ${project} ${arg_LAUNCHES}
      --output "${arg_REPORT}" ${flags}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
    DEPENDS "${arg_TARGET}" "${code}" "${WARPFIT_PROGRAM}" ${arg_LAUNCHES} ${arg_POLICY}
      ${arg_BASELINE}
    COMMENT "Checking the kernels of ${arg_TARGET}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target("${name}" ALL DEPENDS "${stamp}")
endfunction()

cmake_policy(POP)
