# What `cmake --install` puts under a prefix. No path is compiled in, so the tree can be moved.

# The manual page and the completions are made from the program's own help.
set(generated ${PROJECT_BINARY_DIR}/generated)
foreach(form 1 bash fish)
  add_custom_command(OUTPUT ${generated}/feedgauge.${form} DEPENDS feedgauge scripts/manual.sh scripts/manual.awk VERBATIM
                     COMMAND ${PROJECT_SOURCE_DIR}/scripts/manual.sh $<TARGET_FILE:feedgauge> ${generated}/feedgauge.${form})
  list(APPEND manual_files ${generated}/feedgauge.${form})
endforeach()
add_custom_target(programs ALL DEPENDS feedgauge ${manual_files})

# feedgauge finds its agents beside itself, and nobody runs those by hand.
install(TARGETS feedgauge feedgauge-agent feedgauge-agent-dynamic DESTINATION libexec/feedgauge)
file(CREATE_LINK ../libexec/feedgauge/feedgauge ${generated}/feedgauge SYMBOLIC)
install(FILES ${generated}/feedgauge DESTINATION bin)

install(FILES ${generated}/feedgauge.1 DESTINATION share/man/man1)
install(FILES ${generated}/feedgauge.bash DESTINATION share/bash-completion/completions RENAME feedgauge)
install(FILES ${generated}/feedgauge.fish DESTINATION share/fish/vendor_completions.d)
install(FILES resources/desktop/feedgauge.desktop DESTINATION share/applications)
install(FILES resources/desktop/feedgauge.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES resources/desktop/feedgauge.xml DESTINATION share/mime/packages)
install(DIRECTORY resources/example resources/grafana resources/plans resources/presets resources/prometheus
        DESTINATION share/feedgauge PATTERN *.feedgauge-* EXCLUDE)
install(FILES LICENSE README.md DESTINATION share/doc/feedgauge)
install(DIRECTORY docs DESTINATION share/doc/feedgauge)
