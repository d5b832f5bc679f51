#include "runtime/wire.hpp"

#include <cstring>
#include <span>

namespace udop {
namespace {

// A message is the number of header words, those words, the label, and then each piece, dense and aligned.
using Word = std::int64_t;

std::size_t aligned(std::size_t bytes) {
    return (bytes + Memory::alignment - 1) / Memory::alignment * Memory::alignment;
}

std::size_t bytes_of(ElementType type, const Box& box) { return box.volume() * size_of(type); }

BlockPtr block_within(const Message& message, std::size_t offset, ElementType type, const Box& box) {
    return std::make_shared<Block>(message.buffer, offset, type, box, dense_strides(box.shape()));
}

std::vector<Word> header_of(const PipeId& pipe, long credits, bool stopped, const Token& token) {
    std::vector<Word> words = {0,
                               pipe.channel,
                               pipe.to.lane,
                               pipe.to.host,
                               pipe.from.lane,
                               pipe.from.host,
                               credits,
                               static_cast<Word>(stopped),
                               static_cast<Word>(token.kind),
                               static_cast<Word>(token.label.size()),
                               static_cast<Word>(token.pieces.size()),
                               token.shape.rank()};
    const auto append = [&](const Point& point) { words.insert(words.end(), point.begin(), point.end()); };
    append(token.shape);
    for (const Piece& piece : token.pieces) {
        words.push_back(static_cast<Word>(piece.block->type()));
        append(piece.box.begin);
        append(piece.box.end);
    }
    words[0] = static_cast<Word>(words.size());
    return words;
}

class WordReader {
public:
    explicit WordReader(const std::byte* words) : next_(words) {}

    template <class As = long>
    As read() {
        Word word = 0;
        std::memcpy(&word, next_, sizeof word);
        next_ += sizeof word;
        return static_cast<As>(word);
    }

    Point read_point(int rank) {
        Point point;
        while (point.rank() < rank) point.push_back(read());
        return point;
    }

private:
    const std::byte* next_;
};

}  // namespace

Message encode(const PipeId& pipe, long credits, bool stopped, const Token& token, Memory& host_memory) {
    const std::vector<Word> header = header_of(pipe, credits, stopped, token);
    const std::size_t header_bytes = std::span(header).size_bytes();
    std::size_t offset = aligned(header_bytes + token.label.size());

    Message message{.bytes = offset};
    for (const Piece& piece : token.pieces)
        message.bytes += aligned(bytes_of(piece.block->type(), piece.box));
    message.buffer = host_memory.acquire(message.bytes);

    std::byte* const data = message.buffer->data();
    std::memcpy(data, header.data(), header_bytes);
    token.label.copy(reinterpret_cast<char*>(data + header_bytes), token.label.size());
    for (const Piece& piece : token.pieces) {
        copy_box(*piece.block, *block_within(message, offset, piece.block->type(), piece.box), piece.box);
        offset += aligned(bytes_of(piece.block->type(), piece.box));
    }
    return message;
}

Letter decode(const Message& message, std::size_t& offset) {
    const std::byte* const start = message.buffer->data() + offset;
    WordReader words(start);
    const std::size_t header_bytes = words.read<std::size_t>() * sizeof(Word);
    Letter letter;
    letter.pipe = {
        words.read<int>(), {words.read<int>(), words.read<int>()}, {words.read<int>(), words.read<int>()}};
    letter.credits = words.read();
    letter.stopped = words.read<bool>();

    Token& token = letter.token;
    token.kind = words.read<Token::Kind>();
    token.label.assign(reinterpret_cast<const char*>(start + header_bytes), words.read());
    token.pieces.resize(words.read());
    const int rank = words.read<int>();
    token.shape = words.read_point(rank);

    offset += aligned(header_bytes + token.label.size());
    for (Piece& piece : token.pieces) {
        const auto type = words.read<ElementType>();
        piece.box = {words.read_point(rank), words.read_point(rank)};
        piece.block = block_within(message, offset, type, piece.box);
        offset += aligned(bytes_of(type, piece.box));
    }
    return letter;
}

}  // namespace udop
