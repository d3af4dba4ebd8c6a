# What `cmake --install` and the Debian package hold: both programs, and the man pages and shell
# completions that each prints from its own option tables.
include(GNUInstallDirs)

# Installs what `program arguments...` prints as destination/name.
function(aat_install_output program destination name)
  set(output ${CMAKE_BINARY_DIR}/share/${name})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_BINARY_DIR}/share
    COMMAND ${program} ${ARGN} > ${output}
    DEPENDS ${program})
  set_property(GLOBAL APPEND PROPERTY aat_generated_files ${output})
  install(FILES ${output} DESTINATION ${destination})
endfunction()

foreach(program IN ITEMS aat aat-sandbox)
  if(NOT TARGET ${program})
    continue()
  endif()
  install(TARGETS ${program})
  aat_install_output(${program} ${CMAKE_INSTALL_MANDIR}/man1 ${program}.1 manual)
  aat_install_output(${program} ${CMAKE_INSTALL_DATADIR}/bash-completion/completions ${program}
    completion bash)
  aat_install_output(${program} ${CMAKE_INSTALL_DATADIR}/zsh/site-functions _${program}
    completion zsh)
  aat_install_output(${program} ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d ${program}.fish
    completion fish)
endforeach()
get_property(generated_files GLOBAL PROPERTY aat_generated_files)
add_custom_target(manuals_and_completions ALL DEPENDS ${generated_files})

install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The aat maintainers <aat@maintainers.invalid>" CACHE STRING
  "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "Runs plans of HTTP and gRPC calls against an API and fuzzes any \
step of them,\nor works the plans out from an OpenAPI document.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
include(CPack)
