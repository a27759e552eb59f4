# Sets `variable` to a folder with the console's page, script and styles, made from web/.
#
# Like the crates, it is kept outside the checkout and named by its sources' content.
function(build_web variable)
  set(folder ${PROJECT_SOURCE_DIR}/web)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*)
  hash_sources(key ${sources} ${folder}/package.json ${folder}/package-lock.json)
  set(cache ${CMAKE_PREFIX_PATH}/web)
  set(built ${cache}/${key})

  file(LOCK ${cache}/lock GUARD FUNCTION)
  if(NOT EXISTS ${built})
    file(REMOVE_RECURSE ${cache}/building)
    foreach(action "install;--no-save" "run;build;--;--outdir=${cache}/building")
      execute_process(
        COMMAND ${CMAKE_PREFIX_PATH}/bin/npm --silent ${action}
        WORKING_DIRECTORY ${folder}
        COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
    file(RENAME ${cache}/building ${built})
  endif()
  set(${variable} ${built} PARENT_SCOPE)
endfunction()
