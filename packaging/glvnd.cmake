# The packages bring along the build machine's libglvnd. Only `smalti run` and smalti.use() put it on a search path.
set(glvnd ${driver}/glvnd)
set(in_packages COMPONENT glvnd EXCLUDE_FROM_ALL)

function(bundle name folder)
    string(REGEX REPLACE "\\.[0-9]+$" "" unversioned ${name})
    find_library(SMALTI_BUNDLED_${name} ${name})
    if(NOT SMALTI_BUNDLED_${name})
        install(CODE "message(FATAL_ERROR \"A package needs libglvnd's ${name}\")" ${in_packages})
        return()
    endif()
    file(REAL_PATH ${SMALTI_BUNDLED_${name}} file)
    install(FILES ${file} DESTINATION ${folder} RENAME ${name} ${in_packages})
    # Many loaders try this name first, and would get a second copy from the system.
    install_alias(${unversioned} ${SMALTI_BUNDLED_${name}} $ORIGIN ${folder} ${in_packages})
endfunction()

foreach(name libGLdispatch.so.0 libEGL.so.1)
    bundle(${name} ${glvnd})
endforeach()
foreach(name libGLX.so.0 libGL.so.1)
    bundle(${name} ${glvnd}/x11)
endforeach()
# These would only pass calls on to the one vendor, and our libOSMesa has all of their names.
foreach(name libOpenGL.so.0 libOpenGL.so libGLESv2.so.2 libGLESv2.so)
    install_alias(${name} OSMesa $ORIGIN/.. ${glvnd} ${in_packages})
endforeach()
# libglvnd's libGL cannot be loaded without libX11. Our libOSMesa has all of its names but GLX's.
foreach(name libGL.so.1 libGL.so)
    install_alias(${name} OSMesa $ORIGIN/../.. ${glvnd}/no-x11 ${in_packages})
endforeach()

find_file(SMALTI_GLVND_LICENCE copyright PATHS /usr/share/doc/libglvnd0 NO_DEFAULT_PATH)
if(SMALTI_GLVND_LICENCE)
    install(FILES ${SMALTI_GLVND_LICENCE} DESTINATION ${glvnd} ${in_packages})
else()
    install(CODE "message(WARNING \"Set SMALTI_GLVND_LICENCE to libglvnd's licence before you pass this package on\")"
            ${in_packages})
endif()
