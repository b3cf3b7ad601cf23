# Builds the data files into the program, so that it runs from any folder.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     causes.json console/* examples/* icons/* patterns/* releases/*)
list(SORT files)

set(symbols "")
set(entries "")
set(paths "")
set(index 0)
foreach(file IN LISTS files)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  string(APPEND symbols "EMBED(resource${index}, \"${path}\")\n")
  string(APPEND entries "        {\"${file}\", {resource${index}, resource${index}End}},\n")
  list(APPEND paths ${path})
  math(EXPR index "${index} + 1")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)

add_library(resources STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${paths}")
target_include_directories(resources PRIVATE ${PROJECT_SOURCE_DIR})
# A compiler cache cannot see the files that the assembler includes.
set_target_properties(resources PROPERTIES CXX_COMPILER_LAUNCHER "" EXPORT_COMPILE_COMMANDS OFF)

# The knowledge is indexed first, so that a diagnosis loads only the entries that may apply.
add_executable(index-knowledge index_knowledge.cpp)
target_link_libraries(index-knowledge PRIVATE index)
set_target_properties(index-knowledge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# add_knowledge_index(NAME TYPE [FILE...]) makes a library of the built-in knowledge and any further files.
function(add_knowledge_index name type)
  set(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(patterns advice fixes known-issues levers rules)
  list(TRANSFORM patterns REPLACE ".+" "${root}/\\0/*.json")
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(index ${CMAKE_CURRENT_BINARY_DIR}/${name}.index)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  add_custom_command(OUTPUT ${index} COMMAND index-knowledge ${index} ${root} ${files} ${ARGN}
                     DEPENDS index-knowledge ${files} ${ARGN} COMMENT "Indexing ${name}" VERBATIM)
  configure_file(${root}/embedded_index.cpp.in ${source} @ONLY)
  add_library(${name} ${type} ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${index})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_knowledge_index(built_in_knowledge STATIC)
