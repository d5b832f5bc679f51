#include "pipeline/loans.hpp"

namespace udop::pipeline {

cl_mem Loans::lend(const opencl::Queue& queue, std::byte* block, std::size_t bytes, bool is_written) {
    Loan& loan = loans_[block];
    if (!loan.buffer) {
        cl_int status = CL_SUCCESS;
        loan.buffer.reset(clCreateBuffer(queue.context(), CL_MEM_USE_HOST_PTR, bytes, block, &status));
        opencl::check(status, "clCreateBuffer");
    }
    if (is_written) loan.written_bytes = bytes;
    return loan.buffer.get();
}

void Loans::call_in(opencl::Queue& queue) {
    for (const auto& [block, loan] : loans_)
        if (loan.written_bytes > 0) queue.show_to_host(loan.buffer.get(), loan.written_bytes);
    loans_.clear();
}

}  // namespace udop::pipeline
