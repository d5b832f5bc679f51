#pragma once

#include <stdexcept>

#include "cltrace/trace/records.hpp"

// A number has seven bits in each byte, the lowest first. A string or a list starts with its length.
namespace udop::cltrace {

constexpr unsigned more_bit = 0x80, bits_in_byte = 7;

struct Encoder {
    std::string& bytes;

    void operator()(auto&... fields) { (put(fields), ...); }

    template <class Field>
    void put(Field& field) {
        if constexpr (std::is_scalar_v<Field>) {
            auto number = static_cast<std::uint64_t>(field);
            for (; number >= more_bit; number >>= bits_in_byte) bytes += static_cast<char>(number | more_bit);
            bytes += static_cast<char>(number);
        } else if constexpr (requires { field.size(); }) {
            const std::size_t size = field.size();
            put(size);
            if constexpr (std::is_same_v<Field, std::string>)
                bytes += field;
            else
                for (auto& element : field) put(element);
        } else {
            field.fields(*this);
        }
    }
};

/// Fields beyond the end keep their defaults. It throws std::out_of_range for a length that cannot be.
struct Decoder {
    std::string_view bytes;

    void operator()(auto&... fields) { (take(fields), ...); }

    std::uint64_t take_number() {
        std::uint64_t number = 0;
        for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += bits_in_byte) {
            const auto byte = static_cast<unsigned char>(bytes.front());
            bytes.remove_prefix(1);
            number |= static_cast<std::uint64_t>(byte & ~more_bit) << shift;
            if (byte < more_bit) break;
        }
        return number;
    }

    template <class Field>
    void take(Field& field) {
        if (bytes.empty()) return;
        if constexpr (std::is_scalar_v<Field>) {
            field = static_cast<Field>(take_number());
        } else if constexpr (requires { field.size(); }) {
            const std::uint64_t size = take_number();
            if (size > bytes.size()) throw std::out_of_range("a length");
            if constexpr (std::is_same_v<Field, std::string>) {
                field = bytes.substr(0, size);
                bytes.remove_prefix(size);
            } else {
                field.resize(size);
                for (auto& element : field) take(element);
            }
        } else {
            field.fields(*this);
        }
    }
};

/// Appends it without its length.
inline void encode(Record& record, std::string& bytes) {
    const std::size_t index = record.index();
    Encoder encoder{bytes};
    encoder.put(index);
    std::visit([&](auto& fields) { encoder.put(fields); }, record);
}

}  // namespace udop::cltrace
