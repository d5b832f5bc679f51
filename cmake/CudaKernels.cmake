# udopc compiles a CUDA kernel only for a cluster with a GPU. Wherever there is a toolkit, the build
# compiles the ones that we ship, so that a machine without a GPU still finds their faults.
find_program(UDOP_NVCC nvcc PATHS /usr/local/cuda/bin)
if(NOT UDOP_NVCC)
    message(NOTICE "No CUDA toolkit found: CUDA kernels are not compiled.")
    return()
endif()

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     components/*.cu examples/*.cu himeno/*.cu)
list(FILTER kernels EXCLUDE REGEX "/out/")
set(objects "")
foreach(kernel IN LISTS kernels)
    string(MAKE_C_IDENTIFIER ${kernel} name)
    set(object ${PROJECT_BINARY_DIR}/cuda_kernels/${name}.o)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${UDOP_NVCC} -std=c++17 --extended-lambda --Werror all-warnings -Wno-deprecated-gpu-targets
                --diag-suppress 177 # A constant looks unused while no template that uses it is instantiated.
                -I${PROJECT_SOURCE_DIR}/include -include udop/kernel.h -MD -MF ${object}.d
                -c ${PROJECT_SOURCE_DIR}/${kernel} -o ${object}
        DEPENDS ${kernel}
        DEPFILE ${object}.d
        COMMENT "Compiling the CUDA kernel ${kernel}"
        VERBATIM)
    list(APPEND objects ${object})
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/cuda_kernels)
add_custom_target(cuda_kernels ALL DEPENDS ${objects})
