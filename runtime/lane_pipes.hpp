#pragma once

#include <map>
#include <utility>

#include "runtime/post.hpp"

namespace udop {

/// One channel's pipes among the hosts of a lane. It remembers them, which spares the post's lock.
class LanePipes {
public:
    LanePipes(Post& post, int channel, int lane, long capacity)
        : post_(post), channel_(channel), lane_(lane), capacity_(capacity) {}

    Pipe& between(int from_host, int to_host) {
        Pipe*& pipe = pipes_[{from_host, to_host}];
        if (pipe == nullptr) pipe = &post_.pipe({channel_, {lane_, to_host}, {lane_, from_host}}, capacity_);
        return *pipe;
    }

private:
    Post& post_;
    int channel_;
    int lane_;
    long capacity_;
    std::map<std::pair<int, int>, Pipe*> pipes_;
};

}  // namespace udop
