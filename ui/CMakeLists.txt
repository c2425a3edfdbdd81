find_path(QSCINTILLA_INCLUDES Qsci/qsciscintilla.h PATH_SUFFIXES qt6 REQUIRED)
find_library(QSCINTILLA qscintilla2_qt6 REQUIRED)

add_library(ratescope_ui STATIC)
ratescope_add_sources(ratescope_ui .)
target_include_directories(ratescope_ui SYSTEM PRIVATE ${QSCINTILLA_INCLUDES})
target_link_libraries(ratescope_ui PUBLIC ratescope_core Qt6::Widgets Qt6::Charts PRIVATE Qt6::Svg ${QSCINTILLA})

# Help shows these, wherever the program is and whatever a package manager leaves out.
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md
    ${PROJECT_SOURCE_DIR}/docs/pictures/*.png)
qt_add_resources(ratescope_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
