# CPack runs this on the staged files, to put them where Debian expects them.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)

# Debian's zsh reads site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/aat/LICENSE ${share}/doc/aat/copyright)

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
