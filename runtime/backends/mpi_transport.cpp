#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "runtime/host_main.hpp"
#include "runtime/signal_keeper.hpp"
#include "runtime/transport.hpp"

namespace udop {
namespace {

void check(int status, const char* call) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> reason{};
    int length = 0;
    MPI_Error_string(status, reason.data(), &length);
    throw Error(std::string(call) + " failed: " + reason.data());
}

class MpiTransport final : public Transport {
public:
    MpiTransport() {
        int provided = 0;
        {
            const SignalKeeper keeper;  // MPICH has hwloc look for OpenCL devices, which loads PoCL.
            MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        }
        if (provided < MPI_THREAD_SERIALIZED)
            throw Error("this MPI library cannot be used from several threads");
        check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
        check(MPI_Comm_rank(MPI_COMM_WORLD, &rank_), "MPI_Comm_rank");
        check(MPI_Comm_size(MPI_COMM_WORLD, &size_), "MPI_Comm_size");
        // MPI counts in ints. Counting in these units lifts a message's limit from 2 GiB to 128 GiB.
        check(MPI_Type_contiguous(Memory::alignment, MPI_BYTE, &unit_), "MPI_Type_contiguous");
        check(MPI_Type_commit(&unit_), "MPI_Type_commit");
        sent_counts_.resize(size_);
    }

    [[nodiscard]] int host() const override { return rank_; }
    [[nodiscard]] int host_count() const override { return size_; }
    [[nodiscard]] bool busy() const override { return !sends_.empty() || !receives_.empty(); }

    void send(int to_host, Message message) override {
        const std::size_t units = message.bytes / Memory::alignment;
        if (!std::in_range<int>(units)) throw Error("a token's piece is too large for MPI: over 128 GiB");
        Transfer& transfer = sends_.emplace_back(Transfer{std::move(message)});
        check(MPI_Isend(transfer.message.buffer->data(), static_cast<int>(units), unit_, to_host, 0,
                        MPI_COMM_WORLD, &transfer.request),
              "MPI_Isend");
        sent_counts_[to_host]++;
    }

    std::optional<Message> receive(Memory& memory) override {
        std::erase_if(sends_, [](const Transfer& transfer) { return is_done(transfer.request); });
        start_receives(memory);
        // Handing messages over in the order in which they matched keeps each sender's order.
        if (receives_.empty() || !is_done(receives_.front().request)) return std::nullopt;
        Message message = std::move(receives_.front().message);
        receives_.pop_front();
        received_count_++;
        return message;
    }

    void close(Memory& memory) override {
        long expected = 0;
        MPI_Request counting = MPI_REQUEST_NULL;
        check(MPI_Ireduce_scatter_block(sent_counts_.data(), &expected, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD,
                                        &counting),
              "MPI_Ireduce_scatter_block");
        while (!is_done(counting) || received_count_ < expected || busy()) receive(memory);
        check(MPI_Type_free(&unit_), "MPI_Type_free");
#ifdef MPICH_VERSION
        // MPICH's MPI_Finalize hangs over UCX's tcp, and the control program needs no word from it.
        check(MPI_Barrier(MPI_COMM_WORLD), "MPI_Barrier");
#else
        MPI_Finalize();
#endif
    }

    void abort() override { MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE); }

private:
    struct Transfer {
        Message message;
        mutable MPI_Request request = MPI_REQUEST_NULL;  // Testing it resets it.
    };

    static bool is_done(MPI_Request& request) {
        int done = 0;
        check(MPI_Test(&request, &done, MPI_STATUS_IGNORE), "MPI_Test");
        return done != 0;
    }

    void start_receives(Memory& memory) {
        while (true) {
            int found = 0;
            MPI_Message matched = MPI_MESSAGE_NULL;
            MPI_Status status;
            check(MPI_Improbe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &matched, &status), "MPI_Improbe");
            if (found == 0) return;
            int units = 0;
            check(MPI_Get_count(&status, unit_, &units), "MPI_Get_count");
            const std::size_t bytes = units * Memory::alignment;
            Transfer& transfer = receives_.emplace_back(Transfer{{memory.acquire(bytes), bytes}});
            check(MPI_Imrecv(transfer.message.buffer->data(), units, unit_, &matched, &transfer.request),
                  "MPI_Imrecv");
        }
    }

    int rank_ = 0;
    int size_ = 1;
    MPI_Datatype unit_ = MPI_DATATYPE_NULL;
    std::vector<Transfer> sends_;
    std::deque<Transfer> receives_;
    std::vector<long> sent_counts_;
    long received_count_ = 0;
};

}  // namespace

Transport* open_mpi_transport() { return new MpiTransport; }

}  // namespace udop
