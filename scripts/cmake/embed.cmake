# pendsweep_embed(SYMBOL OUTPUT_C BASE_DIR FILES...)
#
# Adds a rule that makes OUTPUT_C, which defines `const ps_embedded SYMBOL[]` with the text of each file.
# FILES are absolute or relative to BASE_DIR. The rule runs this file as a script.

if(CMAKE_SCRIPT_MODE_FILE)
  set(code "#include \"support/embedded.h\"\n\nconst ps_embedded ${SYMBOL}[] = {\n")
  foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name "${BASE_DIR}" "${path}")
    file(READ "${path}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(REPLACE "\\x0a" "\\n\"\n     \"" bytes "${bytes}")
    string(APPEND code "    {\"${name}\",\n     \"${bytes}\"},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${code}    {0, 0}};\n")
  return()
endif()

include_guard(GLOBAL)

function(pendsweep_embed symbol output base_dir)
  get_filename_component(base_dir "${base_dir}" ABSOLUTE)
  set(paths "")
  foreach(file IN LISTS ARGN)
    get_filename_component(path "${file}" ABSOLUTE BASE_DIR "${base_dir}")
    list(APPEND paths "${path}")
  endforeach()
  # This list changes when a file is dropped, which no time stamp would show.
  file(CONFIGURE OUTPUT "${output}.files" CONTENT "@paths@\n" @ONLY)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DOUTPUT=${output}" "-DBASE_DIR=${base_dir}"
            "-DFILES=${paths}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${paths} "${output}.files" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${symbol}"
    VERBATIM)
endfunction()
