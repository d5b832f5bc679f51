// Prints the seconds that it takes to copy so many bytes to the GPU and back, from pageable and from pinned memory.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

void insist(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
}

double round_trip(void* host, void* gpu, std::size_t bytes) {
    constexpr int trips = 10;
    auto start = std::chrono::steady_clock::now();
    for (int trip = -1; trip < trips; trip++) {
        if (trip == 0) start = std::chrono::steady_clock::now();
        insist(cudaMemcpy(gpu, host, bytes, cudaMemcpyHostToDevice));
        insist(cudaMemcpy(host, gpu, bytes, cudaMemcpyDeviceToHost));
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / trips;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const std::size_t bytes = std::strtoul(argv[1], nullptr, 10);
    std::vector<char> pageable(bytes, 1);
    void *pinned = nullptr, *gpu = nullptr;
    insist(cudaMallocHost(&pinned, bytes));
    insist(cudaMalloc(&gpu, bytes));
    std::printf("pageable = %e\n", round_trip(pageable.data(), gpu, bytes));
    std::printf("pinned = %e\n", round_trip(pinned, gpu, bytes));
}
