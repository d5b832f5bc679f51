#pragma once

#include <map>

#include "offload/runtime/extent.hpp"
#include "udop/offload/call.hpp"

namespace udop::offload {

/// Device memory, kept for reuse since the driver takes longer to give it than a small loop takes to run.
class Pool {
public:
    explicit Pool(const Backend& backend) : backend_(backend) {}

    /// 0 if there is no room.
    Address take(std::size_t bytes);
    void give_back(Address memory, std::size_t bytes);

private:
    Address allocate(std::size_t bytes);

    const Backend& backend_;
    std::multimap<std::size_t, Address> spare_;
    Extent slab_;  ///< What is left of the newest, from which small pieces are cut.
};

}  // namespace udop::offload
