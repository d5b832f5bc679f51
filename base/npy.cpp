#include "base/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <fstream>
#include <limits>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace udop {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr std::size_t max_dictionary_size = 1 << 20;

// In the order of ElementType.
constexpr std::array<std::string_view, 13> type_codes = {"S1", "i1", "i2", "i4", "i8", "u1", "u2",
                                                         "u4", "u8", "f4", "f8", "c8", "c16"};

Error damaged() { return Error("its header is damaged"); }

std::string read_bytes(std::istream& in, std::size_t count) {
    std::string bytes(count, '\0');
    if (!in.read(bytes.data(), static_cast<std::streamsize>(count))) throw Error("its header is cut short");
    return bytes;
}

/// Reads up to the array's data, and returns the Python dictionary that describes it.
std::string read_dictionary(std::istream& in) {
    std::string start(magic.size(), '\0');
    in.read(start.data(), magic.size());
    if (start.starts_with("PK\3\4"))
        throw Error("it is an archive, as numpy.savez writes; save each array with numpy.save");
    if (start != magic) throw Error("it is not a NumPy .npy file");
    const int version = static_cast<unsigned char>(read_bytes(in, 2).front());
    if (version < 1 || version > 3)
        throw Error("its format version " + std::to_string(version) + " is unknown");

    const std::string little_endian = read_bytes(in, version == 1 ? 2 : 4);
    std::size_t size = 0;
    for (std::size_t i = 0; i < little_endian.size(); i++)
        size |= std::size_t{static_cast<unsigned char>(little_endian[i])} << (8 * i);
    if (size > max_dictionary_size) throw Error("its header is damaged, or larger than the limit of 1 MiB");

    // What is left has one spelling, whichever program wrote it.
    std::string dictionary = read_bytes(in, size);
    std::erase_if(dictionary, text::is_blank);
    std::ranges::replace(dictionary, '"', '\'');
    return dictionary;
}

/// The dictionary from the key's value onwards.
std::string_view after_key(std::string_view dictionary, std::string_view key) {
    const std::string label = text::in_quotes(key) + ':';
    const std::size_t at = dictionary.find(label);
    if (at == std::string_view::npos) throw damaged();
    return dictionary.substr(at + label.size());
}

std::string_view between(char opening, char closing, std::string_view value) {
    const std::size_t end = value.find(closing, 1);
    if (!value.starts_with(opening) || end == std::string_view::npos) throw damaged();
    return value.substr(1, end - 1);
}

void read_type(std::string_view value, NpyHeader& header) {
    if (value.starts_with('[')) throw Error("it holds records; save each field as an array of its own");
    const std::string_view description = between('\'', '\'', value);
    const std::string_view order = description.substr(0, description.find_first_of("<>|=") == 0 ? 1 : 0);
    const std::string_view code = description.substr(order.size());
    const auto* found = std::ranges::find(type_codes, code == "b1" ? "u1" : code);
    if (found == type_codes.end())
        throw Error(
            "its element type " + text::in_quotes(description) +
            " is not supported; convert it with astype() to an integer, float32, float64 or complex type");
    header.type = static_cast<ElementType>(found - type_codes.begin());
    header.byte_swapped = size_of(header.type) > 1 && order == (native_order == '<' ? ">" : "<");
}

bool read_flag(std::string_view value) {
    if (!value.starts_with("True") && !value.starts_with("False")) throw damaged();
    return value.starts_with("True");
}

Point read_shape(std::string_view value) {
    Point shape;
    for (std::string_view rest = between('(', ')', value); !rest.empty();) {
        std::string_view item = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(item.size() + 1, rest.size()));
        if (item.ends_with('L')) item.remove_suffix(1);  // Python 2 marked long integers.
        const std::optional<long> extent = text::parse_number<long>(item);
        if (!extent || *extent < 0) throw damaged();
        if (shape.rank() == max_rank) throw Error("it has more than " + std::to_string(max_rank) + " axes");
        shape.push_back(*extent);
    }
    return shape;
}

NpyHeader read_header(const std::filesystem::path& path) {
    std::error_code failure;
    if (std::filesystem::is_other(path, failure))
        throw Error("it is a pipe or a device, and an array can be read only from a file");
    const auto file_size = static_cast<long>(std::filesystem::file_size(path, failure));
    if (failure) throw Error(failure.message());
    std::ifstream in(path, std::ios::binary);
    if (!in) throw Error(std::generic_category().message(errno));

    const std::string dictionary = read_dictionary(in);
    NpyHeader header{.data_offset = in.tellg()};
    read_type(after_key(dictionary, "descr"), header);
    header.fortran_order = read_flag(after_key(dictionary, "fortran_order"));
    header.shape = read_shape(after_key(dictionary, "shape"));

    const std::string array = std::string(to_string(header.type)) + to_string(header.shape);
    const std::optional<long> needed = checked_bytes(header.shape, size_of(header.type));
    if (!needed) throw Error("the size of " + array + " overflows");
    if (const long present = file_size - header.data_offset; present < *needed)
        throw Error("it is cut short: " + array + " needs " + std::to_string(*needed) +
                    " bytes, but it has " + std::to_string(present));
    return header;
}

}  // namespace

NpyHeader read_npy_header(const std::filesystem::path& path) {
    try {
        return read_header(path);
    } catch (const Error& error) {
        throw Error("cannot read " + path.string() + ": " + error.what());
    }
}

std::string make_npy_header(ElementType type, const Point& shape) {
    constexpr std::size_t alignment = 64;
    constexpr std::size_t prefix_size = magic.size() + 4;
    constexpr std::size_t max_digits = std::numeric_limits<long>::digits10 + 1;

    std::string dictionary = "{'descr': '";
    dictionary += size_of(type) == 1 ? '|' : native_order;
    dictionary.append(type_codes.at(static_cast<std::size_t>(type)))
        .append("', 'fortran_order': False, 'shape': (");
    for (int axis = 0; axis < shape.rank(); axis++)
        dictionary.append(axis > 0 ? ", " : "").append(std::to_string(shape[axis]));
    dictionary.append(shape.rank() == 1 ? ",), }" : "), }");

    const std::size_t room_to_grow = shape.rank() > 0 ? max_digits - std::to_string(shape[0]).size() : 0;
    const std::size_t least = prefix_size + dictionary.size() + room_to_grow + 1;
    const std::size_t size = (least + alignment - 1) / alignment * alignment - prefix_size;
    dictionary.resize(size, ' ');
    dictionary.back() = '\n';

    std::string header(magic);
    header += {'\1', '\0', static_cast<char>(size % 256), static_cast<char>(size / 256)};
    return header + dictionary;
}

std::filesystem::path partial_npy_path(std::filesystem::path path) {
    return path.replace_extension(".partial.npy");
}

}  // namespace udop
