find_package(Threads REQUIRED)
udop_library(runtime UNITY USES udop_base Threads::Threads)

# An application builds the backends itself, against the MPI and CUDA where it runs. Building them here too
# keeps them under the project's warnings and linters.
function(udop_backend name library)
    add_library(udop_${name} OBJECT backends/${name}.cpp)
    target_compile_options(udop_${name} PRIVATE ${UDOP_WARNINGS})
    target_link_libraries(udop_${name} PRIVATE udop_runtime ${library})
endfunction()

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
    udop_backend(mpi_transport MPI::MPI_C)
else()
    message(STATUS "No MPI here: plans with several hosts will need one")
endif()

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
    udop_backend(cuda_device CUDA::toolkit)
else()
    message(STATUS "No CUDA toolkit here: @cuda kernels will need one")
endif()
