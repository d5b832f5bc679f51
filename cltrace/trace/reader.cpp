#include "cltrace/trace/reader.hpp"

#include <cstring>

#include "base/error.hpp"
#include "cltrace/trace/codec.hpp"

namespace udop::cltrace {
namespace {

template <std::size_t Index = 0>
bool decode(std::uint64_t index, Decoder& decoder, Record& record) {
    if constexpr (Index == std::variant_size_v<Record>) {
        return false;
    } else {
        if (index != Index) return decode<Index + 1>(index, decoder, record);
        decoder.take(record.emplace<Index>());
        return true;
    }
}

}  // namespace

std::size_t read_records(std::string_view bytes, const std::function<void(Record&)>& take) {
    if (!bytes.starts_with(signature))
        throw Error(bytes.starts_with(signature.substr(0, signature.find(' ') + 1)) &&
                            bytes.size() >= signature.size()
                        ? "it is the trace of a newer udop-cltrace"
                        : "it is no trace of udop-cltrace's");
    std::size_t done = signature.size();
    for (std::uint32_t length = 0; bytes.size() - done >= sizeof length; done += sizeof length + length) {
        std::memcpy(&length, bytes.data() + done, sizeof length);
        if (length == 0 || length > bytes.size() - done - sizeof length) break;
        Decoder decoder{bytes.substr(done + sizeof length, length)};
        Record record;
        try {
            if (!decode(decoder.take_number(), decoder, record)) continue;
        } catch (const std::out_of_range&) {
            break;
        }
        take(record);
    }
    return done;
}

}  // namespace udop::cltrace
