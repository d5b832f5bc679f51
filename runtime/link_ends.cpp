#include "runtime/link_ends.hpp"

#include <optional>

#include "runtime/stream.hpp"

namespace udop {
namespace {

Slot slot_for_input(const Site& site, PortRef input, char* label) {
    const Node& node = site.flow().nodes[input.node];
    const Port& port = node.inputs[input.port];
    return {site.host_memory(), port.type, declared_shape(port, node), label};
}

/// A coroutine that nobody awaits. If it has to wait, it rings a bell when it is done.
class Errand {
public:
    explicit Errand(Doorbell& bell) : bell_(bell) {}

    void start(Task<> work) { task_.emplace(ring_after(std::move(work))).handle().resume(); }
    /// Rethrows its failure.
    bool is_under_way() {
        if (!task_ || !task_->handle().done()) return task_.has_value();
        task_->await_resume();
        task_.reset();
        return false;
    }

private:
    Task<> ring_after(Task<> work) {
        std::exception_ptr failure;
        try {
            co_await work;
        } catch (...) {
            failure = std::current_exception();
        }
        bell_.tap();  // The sleeper is on this thread.
        if (failure) std::rethrow_exception(failure);
    }

    Doorbell& bell_;
    std::optional<Task<>> task_;
};

class PipeEntrance final : public Entrance {
public:
    PipeEntrance(const Site& site, int link, Doorbell& bell)
        : Entrance(site, link), inlet_(site, link, 0), errand_(bell) {}

    bool fetch() override {
        if (!asked_) errand_.start(receive());
        asked_ = errand_.is_under_way();
        return !asked_;
    }
    void close() override { inlet_.close(); }

private:
    Task<> receive() {
        const InputPtr input = co_await inlet_.receive();
        const Token& token = input->token;
        Slot& slot = own_slot();
        Block& block = *slot.block;
        slot.kind = token.kind;
        label().assign(token.label);
        if (input->initial != nullptr)
            copy_box(*filled_block(block.memory(), block.type(), block.box(), *input->initial), block,
                     block.box());
        if (input->initial != nullptr || token.kind != Token::Kind::data) co_return;
        slot.shape = token.shape;
        for (const Piece& piece : token.pieces)
            copy_box(*piece.block, block, intersect(piece.box, block.box()));
    }

    Inlet inlet_;
    Errand errand_;
    bool asked_ = false;
};

class PipeExit final : public Exit {
public:
    PipeExit(const Site& site, int link, Doorbell& bell) : outlet_(site, link, 0), errand_(bell) {}

    bool has_room() override { return !errand_.is_under_way(); }

    void put(const Slot& slot) override {
        if (slot.kind != Token::Kind::data) return errand_.start(send(Token::marker(slot.kind)));
        const BlockPtr copy = allocate_block(slot.block->memory(), slot.block->type(), slot.block->box());
        copy_small(copy->data(), slot.data, slot.bytes);
        errand_.start(send(Token::whole(copy, std::string(slot.label_text()))));
    }

    bool try_to_end() override {
        if (has_room() && !std::exchange(ending_, true)) errand_.start(send(Token::marker(Token::Kind::end)));
        return ending_ && has_room();
    }

private:
    Task<> send(Token token) { co_await outlet_.send(token); }

    Outlet outlet_;
    Errand errand_;
    bool ending_ = false;
};

}  // namespace

Entrance::Entrance(const Site& site, int link)
    : slot_(slot_for_input(site, site.flow().links[link].to, label_.data())) {}

std::unique_ptr<Entrance> make_pipe_entrance(const Site& site, int link, Doorbell& bell) {
    return std::make_unique<PipeEntrance>(site, link, bell);
}

std::unique_ptr<Exit> make_pipe_exit(const Site& site, int link, Doorbell& bell) {
    return std::make_unique<PipeExit>(site, link, bell);
}

}  // namespace udop
