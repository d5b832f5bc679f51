// VTK's XML file for values on a regular grid, `.vti`, with its arrays appended as raw bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "../support/output_file.hpp"
#include "text.hpp"

namespace components::vtk {

inline bool is_no_xml(char32_t code) {
    return (code < ' ' && code != '\t' && code != '\n' && code != '\r') || code == 0xFFFE || code == 0xFFFF;
}

// ` name="value"`.
inline std::string attribute(const char* name, std::string_view value) {
    std::string text = std::string(" ") + name + "=\"";
    for (const char letter : escaped(value, is_no_xml)) {
        // clang-format off
        switch (letter) {
            case '&': text += "&amp;"; break;
            case '<': text += "&lt;"; break;
            case '>': text += "&gt;"; break;
            case '"': text += "&quot;"; break;
            case '\t': text += "&#9;"; break;
            case '\n': text += "&#10;"; break;
            case '\r': text += "&#13;"; break;
            default: text += letter;
        }
        // clang-format on
    }
    return text + '"';
}

inline std::string numbers_text(std::initializer_list<double> numbers, int digits = 0) {
    std::string text;
    for (const double number : numbers) append_number(text.append(text.empty() ? "" : " "), number, digits);
    return text;
}

inline std::string file_start(const char* type) {
    const char* order = std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian";
    return "<?xml version=\"1.0\"?>\n<VTKFile" + attribute("type", type) + attribute("version", "1.0") +
           attribute("byte_order", order) + attribute("header_type", "UInt64") + ">\n";
}

struct Field {
    std::string name;
    long components = 1;

    // ParaView draws arrows and streamlines only from three components.
    [[nodiscard]] long stored() const { return components == 2 ? 3 : components; }
};

struct Coordinates {
    double x, y, z;
};

class ImageFormat {
public:
    ImageFormat(std::string_view fields, Coordinates start, Coordinates step) : start_(start), step_(step) {
        for (const double length : {step.x, step.y, step.z})
            if (!(length > 0)) throw std::runtime_error("x_step, y_step and z_step must be positive");
        for (const std::string& item : list_items(fields)) add_field(item);
        if (fields_.empty()) throw std::runtime_error("`fields` must name at least one field");
        has_component_axis_ = fields_.size() > 1 || trimmed(fields).ends_with(']');
    }

    template <class Number>
    void write(OutputFile& file, const Number* values, const long* shape, int rank) const {
        const int axes = rank - (has_component_axis_ ? 1 : 0);
        if (has_component_axis_ && (rank == 0 || shape[axes] != components_))
            file.fail("the token is " + shape_text(shape, rank) + ", but `fields` needs a last axis of " +
                      std::to_string(components_));
        if (axes < 1 || axes > 3)
            file.fail("the token is " + shape_text(shape, rank) +
                      ", but a grid has 1 to 3 axes; `fields` can name the components along one more");
        const long points = points_of(shape, axes);
        const std::string type = (std::is_floating_point_v<Number> ? "Float"
                                  : std::is_signed_v<Number>       ? "Int"
                                                                   : "UInt") +
                                 std::to_string(8 * sizeof(Number));
        file.write(header(shape, axes, type, points * sizeof(Number)));
        for (const Field& field : fields_) {
            write_field(file, field, values, points);
            values += field.components;
        }
        file.write("\n  </AppendedData>\n</VTKFile>\n");
    }

private:
    // "pressure" or "velocity[3]".
    void add_field(std::string_view item) {
        const std::size_t bracket = item.ends_with(']') ? item.rfind('[') : item.size();
        Field field{std::string(trimmed(item.substr(0, bracket)))};
        bool is_sound = !field.name.empty();
        if (bracket < item.size()) {
            std::uint16_t count = 0;
            is_sound &=
                std::from_chars(&item[bracket + 1], &item.back(), count).ptr == &item.back() && count > 0;
            field.components = count;
        }
        for (const Field& earlier : fields_) is_sound &= earlier.name != field.name;
        if (!is_sound)
            throw std::runtime_error("`fields` has \"" + std::string(item) +
                                     "\"; give different names, as in \"velocity[3], pressure\"");
        components_ += field.components;
        fields_.push_back(field);
    }

    // The attribute that has ParaView start with the first field of that many components.
    [[nodiscard]] std::string preference(const char* role, long stored) const {
        for (const Field& field : fields_)
            if (field.stored() == stored) return attribute(role, field.name);
        return "";
    }

    [[nodiscard]] std::string header(const long* shape, int axes, const std::string& type,
                                     long component_bytes) const {
        const auto last = [&](int from_end) { return from_end <= axes ? shape[axes - from_end] - 1.0 : 0; };
        const std::string extent = numbers_text({0, last(1), 0, last(2), 0, last(3)});
        std::string text = file_start("ImageData") + "  <ImageData" + attribute("WholeExtent", extent) +
                           attribute("Origin", numbers_text({start_.x, start_.y, start_.z})) +
                           attribute("Spacing", numbers_text({step_.x, step_.y, step_.z})) + ">\n    <Piece" +
                           attribute("Extent", extent) + ">\n      <PointData" + preference("Scalars", 1) +
                           preference("Vectors", 3) + ">\n";
        long offset = 0;
        for (const Field& field : fields_) {
            text += "        <DataArray" + attribute("type", type) + attribute("Name", field.name) +
                    attribute("NumberOfComponents", std::to_string(field.stored())) +
                    attribute("format", "appended") + attribute("offset", std::to_string(offset)) + "/>\n";
            offset += sizeof(std::uint64_t) + field.stored() * component_bytes;
        }
        return text +
               "      </PointData>\n    </Piece>\n  </ImageData>\n  <AppendedData encoding=\"raw\">\n_";
    }

    template <class Number>
    void write_field(OutputFile& file, const Field& field, const Number* values, long points) const {
        constexpr long block_points = 4096;
        const long stored = field.stored();
        const std::uint64_t bytes = points * stored * sizeof(Number);
        file.write(&bytes, sizeof bytes);
        if (fields_.size() == 1 && stored == components_) return file.write(values, bytes);
        std::vector<Number> block(block_points * stored);
        for (long first = 0; first < points; first += block_points) {
            const long count = points - first < block_points ? points - first : block_points;
            for (long point = 0; point < count; point++)
                for (long component = 0; component < field.components; component++)
                    block[point * stored + component] = values[(first + point) * components_ + component];
            file.write(block.data(), count * stored * sizeof(Number));
        }
    }

    Coordinates start_, step_;
    std::vector<Field> fields_;
    long components_ = 0;
    bool has_component_axis_ = false;
};

}  // namespace components::vtk
