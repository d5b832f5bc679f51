#include "runtime/feed.hpp"

namespace udop {

Feed::Feed(const Dataflow& flow, const Link& link) : flow_(flow), link_(link) {
    if (link.loop != none && link.delay > 0) delay_line_.emplace(flow, link);
}

const InputPtr& Feed::current() const {
    if (!carried_.empty()) return carried_.back().second;
    return delay_line_ ? delay_line_->oldest() : linked_;
}

bool Feed::wants_token() const { return is_renewed() || (!linked_ && !delay_line_); }

// A field's first value need not stay, if the link brings another before the loop starts again.
bool Feed::is_renewed_for(int loop) const {
    return link_.loop == flow_.loops[loop].parent && is_renewed() && !delay_line_;
}

bool Feed::is_last_use(int loop) const {
    return carried_.empty() ? is_renewed_for(loop) : carried_.back().first == loop;
}

void Feed::put(InputPtr token) { linked_ = std::move(token); }

void Feed::carry(int loop, InputPtr token) {
    end_loop(loop);
    carried_.emplace_back(loop, std::move(token));
    if (is_renewed_for(loop)) linked_.reset();
}

void Feed::end_iteration(int loop) {
    if (delay_line_ && link_.loop == loop && is_renewed())
        delay_line_->shift(std::exchange(linked_, nullptr));
}

void Feed::end_loop(int loop) {
    if (!carried_.empty() && carried_.back().first == loop) carried_.pop_back();
}

void Feed::end_firing() {
    if (is_renewed()) linked_.reset();
}

}  // namespace udop
