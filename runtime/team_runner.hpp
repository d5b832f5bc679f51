#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "runtime/firing.hpp"
#include "runtime/kernel_caller.hpp"
#include "runtime/shipment.hpp"
#include "runtime/site.hpp"

namespace udop {

/// One team's arrays and workers. The steering core prepares a firing, and each worker's core computes it.
class TeamRunner {
public:
    struct Member {
        Core& core;
        Box shares;
        Tracer::Track* track;  ///< Null unless the run is traced.
        KernelCaller caller;
        std::vector<BlockPtr> partials;      ///< By output; null but for reductions.
        std::optional<Token::Kind> verdict;  ///< Nothing if it had no point to compute.
    };

    /// `position` is the team's among those of its node on this host.
    TeamRunner(const Site& site, int node, int lane, const Team& team, int position);

    [[nodiscard]] std::deque<Member>& members() { return members_; }
    [[nodiscard]] const std::deque<Member>& members() const { return members_; }
    [[nodiscard]] Memory& memory() const { return memory_; }
    [[nodiscard]] const Box& shares() const { return team_.shares; }
    [[nodiscard]] Box points_of(const Box& shares, const Point& grid) const;

    /// Adds the pieces that this team reads of a delay's initial token.
    void fill_initial(int input, const Value& value, Token& token) const;
    /// Assembles the block that this team reads.
    [[nodiscard]] BlockPtr assemble_input(int input, const Firing& firing) const;
    /// Points the workers' calls at the inputs' blocks.
    void bind_inputs(const Firing& firing);
    /// Allocates the outputs, and adds this team's piece to each token but a reduction's.
    void bind_outputs(const Firing& firing, const std::vector<Rim>& rims, std::vector<Token>& tokens);

    /// One worker's share of the firing. It runs on that worker's core.
    void compute(Member& member, const Firing& firing, Shipment* shipment);

    /// Leaves the computed outputs to the tokens.
    void release_outputs();

    /// In place of `bind_outputs`, for a firing that a Tiler computes.
    void shape_outputs(const Firing& firing);
    [[nodiscard]] const Box& written(int output) const { return outputs_[output]->written; }
    [[nodiscard]] const Packing& packing(int output) const { return outputs_[output]->packing; }
    /// The box that holds this team's part of an output, its consumers' halos, and what else is `needed`.
    [[nodiscard]] Box room_for_output(int output, const std::optional<Box>& needed) const;
    [[nodiscard]] BlockPtr allocate_output(int output, const std::optional<Box>& needed = {}) const;

private:
    struct Output {
        Point shape;
        Box written;
        Box allocated;
        Packing packing;
        BlockPtr block;  // For a reduction, its identity.
        ContentTag rim = untagged;
        ContentTag tag = untagged;  // Marks the buffers that hold this team's part of that rim.
    };

    void spread(const Box& box, const Port& port, const std::function<void(const Box&)>& work) const;
    void reshape_output(int output, const Point& shape);
    [[nodiscard]] Packing packing_for_readers(int output) const;
    void start_reductions(Member& member) const;
    [[nodiscard]] Box with_margin(int output, const Box& written, const Point& shape) const;
    void copy_rims(const Firing& firing, const Box& share, const Box& interior);

    const Site& site_;
    int node_index_;
    const Node& node_;
    const Team& team_;
    int position_;
    std::uint32_t consumer_;
    Memory& memory_;
    std::deque<Member> members_;
    std::vector<std::optional<Output>> outputs_;
};

}  // namespace udop
