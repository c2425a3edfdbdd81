add_library(ratescope_ui STATIC)
ratescope_add_sources(ratescope_ui .)
target_link_libraries(ratescope_ui PUBLIC ratescope_core Qt6::Widgets Qt6::Charts PRIVATE Qt6::Svg)
