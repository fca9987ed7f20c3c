# The Debian package and the tarball, which hold the same tree.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME smalti)
set(CPACK_PACKAGE_FILE_NAME smalti-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Smalti project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenGL driver that needs no GPU")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS ${CMAKE_BINARY_DIR} Smalti ALL / ${CMAKE_BINARY_DIR} Smalti glvnd /)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Programs load it through EGL, GLX or OSMesa. It is for CI, containers and clusters.")
# Debian's libegl1 and libgl1 depend on Mesa, so this does not depend on them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.34)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libx11-xcb1, libxcb-shm0, libxcb-present0, libxcb-randr0, libwayland-client0, libglfw3, libassimp5")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/triggers)
include(CPack)
