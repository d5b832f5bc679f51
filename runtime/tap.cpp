#include "runtime/tap.hpp"

#include <algorithm>

namespace udop {
namespace {

template <class Record>
void append_record(DraftFile& file, const Record& record) {
    file.append({reinterpret_cast<const char*>(&record), sizeof record});
}

}  // namespace

void Tap::record(long firing, const Token& token) {
    if (token.kind != Token::Kind::data) return;
    if (token.shape.rank() > 0) {
        last_firing_ = firing;
        last_ = token;
    } else if (!token.pieces.empty()) {
        if (values_.size() == most_probed_values) values_.pop_front();
        Block value(host_memory_, values_.emplace_back(ProbedValue{firing}).bytes.data(), type_, {}, {});
        copy_box(*token.pieces.front().block, value, {});
    }
}

void Tap::write(DraftFile& parts) const {
    for (const ProbedValue& value : values_) append_record(parts, value);
    if (last_.kind != Token::Kind::data) return;

    // A token without points may have no piece to tell its shape.
    const Box nothing = Box::of_shape(Point::filled(last_.shape.rank(), 0));
    append_record(parts, ProbedPiece{last_firing_, last_.shape, nothing});
    for (const auto& [block, box] : last_.pieces) {
        BlockPtr dense = block;
        if (&block->memory() != &host_memory_ || block->box() != box || !block->is_dense()) {
            dense = allocate_block(host_memory_, type_, box);
            copy_box(*block, *dense, box);
        }
        append_record(parts, ProbedPiece{last_firing_, last_.shape, box});
        parts.append({reinterpret_cast<const char*>(dense->data()), box.volume() * size_of(type_)});
    }
}

std::vector<Tap*> Taps::attach(int node) {
    std::vector<Tap*> attached;
    const std::vector<Port>& outputs = flow_.nodes[node].outputs;
    for (PortRef output{node, 0}; output.port < std::ssize(outputs); output.port++) {
        if (std::ranges::count(probes_, output) > 0)
            attached.push_back(&taps_.emplace_back(output, outputs[output.port].type, host_memory_));
    }
    return attached;
}

void Taps::write(const std::filesystem::path& folder, int host) const {
    for (std::size_t probe = 0; probe < probes_.size(); probe++) {
        DraftFile parts(probe_parts(folder, probe, host));
        for (const Tap& tap : taps_)
            if (tap.output() == probes_[probe]) tap.write(parts);
        parts.commit();
    }
}

}  // namespace udop
