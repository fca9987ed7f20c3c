# Its loops over indices are written plainly, for the compiler to vectorise.
set_source_files_properties(engine/assembly.c engine/vertex_list.c PROPERTIES COMPILE_OPTIONS -O3)
