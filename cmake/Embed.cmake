# aat_embed(TARGET SYMBOL DIRECTORY) compiles the files under DIRECTORY into TARGET as
# `const EmbeddedFile SYMBOL[]` (src/base/embedded.h). Run as a script, this file writes that source.

if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "")
  set(rows "")
  set(index 0)
  foreach(path IN LISTS PATHS)
    file(READ "${DIRECTORY}/${path}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${path}\", {(const char *)file${index}, sizeof file${index} - 1}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"\n${arrays}"
    "const EmbeddedFile ${SYMBOL}[] = {\n${rows}    {0},\n};\n")
  return()
endif()

function(aat_embed target symbol directory)
  set(directory ${PROJECT_SOURCE_DIR}/${directory})
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${directory} ${directory}/*)
  # Running an example leaves its archives beside it.
  list(FILTER paths EXCLUDE REGEX "(^|/)_output/")
  list(TRANSFORM paths PREPEND ${directory}/ OUTPUT_VARIABLE files)
  set(output ${CMAKE_BINARY_DIR}/generated/${symbol}.c)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${directory} "-DPATHS=${paths}" -DSYMBOL=${symbol}
      -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
