# Run by CPack on the staged files: gives the tarball every library that it needs, except the C library's own.
# The MPI module is passed over: only the node's own MPI library works with its launcher.

if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(stage "${CPACK_TEMPORARY_DIRECTORY}")
set(bundle "${stage}/${CPACK_PENDSWEEP_BUNDLE_DIR}")
file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
  EXECUTABLES "${stage}/${CPACK_PENDSWEEP_PROGRAM}"
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)[.]so")

file(MAKE_DIRECTORY "${bundle}")
foreach(library IN LISTS libraries)
  get_filename_component(name "${library}" NAME)
  file(REAL_PATH "${library}" content)
  configure_file("${content}" "${bundle}/${name}" COPYONLY)
  get_filename_component(content_name "${content}" NAME)
  list(APPEND patterns "*/${content_name}")
endforeach()

# The libraries' licences ask that their notices travel with them.
execute_process(COMMAND dpkg-query --search ${patterns} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
foreach(owner IN LISTS owners)
  if(EXISTS "/usr/share/doc/${owner}/copyright")
    configure_file("/usr/share/doc/${owner}/copyright" "${bundle}/licences/${owner}" COPYONLY)
  endif()
endforeach()
