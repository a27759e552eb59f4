# Sets `variable` to the static library that cargo makes of crates/.
#
# Like the precompiled headers, it is kept outside the checkout and named by its sources' content,
# so a fresh clone builds nothing.
function(build_crates variable)
  set(folder ${PROJECT_SOURCE_DIR}/crates)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*.rs)
  hash_sources(key ${sources} ${folder}/Cargo.toml ${folder}/Cargo.lock)
  set(cache ${CMAKE_PREFIX_PATH}/crates)
  set(library ${cache}/${key}.a)

  file(LOCK ${cache}/lock GUARD FUNCTION)
  if(NOT EXISTS ${library})
    # Cargo goes by the files' times, and so could take another checkout's build for this one's.
    foreach(action "clean;--package;ladle-crates" build)
      execute_process(
        COMMAND ${CMAKE_PREFIX_PATH}/bin/cargo ${action} --quiet --release --locked
                --target-dir ${cache}/target
        WORKING_DIRECTORY ${folder}
        COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
    file(COPY_FILE ${cache}/target/release/libladle_crates.a ${cache}/copied.a)
    file(RENAME ${cache}/copied.a ${library})
  endif()
  set(${variable} ${library} PARENT_SCOPE)
endfunction()
