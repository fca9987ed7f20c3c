# A toolchain file for Debian's cross compiler. It takes libraries from arm64/ in the build folder, which
# tools/fetch-arm64-libraries fills, and their headers from this machine. Tests run under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

set(arm64 ${CMAKE_BINARY_DIR}/arm64)
set(CMAKE_LIBRARY_PATH ${arm64}/usr/lib/aarch64-linux-gnu ${arm64}/lib/aarch64-linux-gnu)
set(CMAKE_C_FLAGS_INIT "-idirafter ${arm64}/usr/include")
list(JOIN CMAKE_LIBRARY_PATH : folders)
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-L${arm64}/usr/lib/aarch64-linux-gnu -Wl,-rpath-link,${folders}")
endforeach()

# The oldest kind of processor that we support, with the largest pages.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -p 65536 -L ${arm64})
