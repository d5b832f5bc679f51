#include "control/probes.hpp"

#include <algorithm>
#include <iostream>

#include "base/files.hpp"
#include "base/npy.hpp"
#include "base/probe.hpp"

namespace udop::control {
namespace {
namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// An array is joined a slab at a time, since it may be larger than this machine's memory.
constexpr long slab_bytes = 16 << 20;

template <class Record>
bool read_record(const File& file, Record& record) {
    return std::fread(&record, sizeof record, 1, file.get()) == 1;
}

void keep_last(std::vector<ProbedValue>& values) {
    std::ranges::stable_sort(values, {}, &ProbedValue::firing);
    if (values.size() > most_probed_values) values.erase(values.begin(), values.end() - most_probed_values);
}

void write_values(const Paths& parts, ElementType type, const fs::path& path) {
    std::vector<ProbedValue> values;
    for (const fs::path& part : parts) {
        const File file = open_to_read(part);
        const std::size_t earlier = values.size();
        for (ProbedValue value; read_record(file, value);) values.push_back(value);
        if (values.size() > earlier) keep_last(values);
    }
    std::string contents = make_npy_header(type, {std::ssize(values)});
    for (const ProbedValue& value : values)
        contents.append(reinterpret_cast<const char*>(value.bytes.data()), size_of(type));
    write_file(path, contents);
}

struct StoredPiece : ProbedPiece {
    fs::path file;
    long offset = 0;  ///< Of its points.
};

/// Copies of a node take tokens in turn, so each has a last one of its own. This gives the latest.
std::vector<StoredPiece> last_token_in(const Paths& parts, long element_size) {
    std::vector<StoredPiece> pieces;
    for (const fs::path& part : parts) {
        const File file = open_to_read(part);
        for (ProbedPiece piece; read_record(file, piece);) {
            if (!pieces.empty() && piece.firing > pieces.front().firing) pieces.clear();
            if (pieces.empty() || piece.firing == pieces.front().firing)
                pieces.push_back({piece, part, std::ftell(file.get())});
            std::fseek(file.get(), piece.box.volume() * element_size, SEEK_CUR);
        }
    }
    return pieces;
}

long index_in(const Box& box, const Point& at) {
    long index = 0;
    for (int axis = 0; axis < box.rank(); axis++)
        index = index * box.extent(axis) + at[axis] - box.begin[axis];
    return index;
}

void copy_into_slab(const StoredPiece& piece, const Box& slab, std::string& points, long element_size) {
    Box rows = intersect(piece.box, slab);
    if (rows.empty()) return;
    const int last = rows.rank() - 1;
    const long row_bytes = rows.extent(last) * element_size;
    rows.end[last] = rows.begin[last] + 1;

    // A slab is cut along the first axis alone, so these rows follow each other in the file.
    const File file = open_to_read(piece.file);
    std::fseek(file.get(), piece.offset + index_in(piece.box, rows.begin) * element_size, SEEK_SET);
    for_each_point(rows, [&](const Point& at) {
        if (std::fread(&points[index_in(slab, at) * element_size], row_bytes, 1, file.get()) != 1)
            throw Error(piece.file.string() + " is cut short");
    });
}

/// False if there was no token.
bool write_last_token(const Paths& parts, ElementType type, const fs::path& path) {
    const auto element_size = static_cast<long>(size_of(type));
    const std::vector<StoredPiece> pieces = last_token_in(parts, element_size);
    if (pieces.empty()) return false;
    const Point& shape = pieces.front().shape;
    DraftFile file(path);
    file.append(make_npy_header(type, shape));

    const long layer_bytes = Box::of_shape(row_shape(shape)).volume() * element_size;
    Box slab = Box::of_shape(shape);
    for (std::string points; layer_bytes > 0 && slab.begin[0] < shape[0]; slab.begin[0] = slab.end[0]) {
        slab.end[0] = std::min(slab.begin[0] + std::max(slab_bytes / layer_bytes, 1L), shape[0]);
        points.resize(slab.extent(0) * layer_bytes);
        for (const StoredPiece& piece : pieces) copy_into_slab(piece, slab, points, element_size);
        file.append(points);
    }
    file.commit();
    return true;
}

}  // namespace

void check_probes(const Program& program, const std::vector<ProbeRequest>& requests) {
    for (const ProbeRequest& request : requests) {
        find_output(program.flow, request.output);
        const DraftFile trial(request.file);
    }
}

void write_probes(const Program& program, const std::vector<ProbeRequest>& requests, const fs::path& folder) {
    for (std::size_t probe = 0; probe < requests.size(); probe++) {
        const auto& [name, file] = requests[probe];
        const PortRef output = find_output(program.flow, name);
        const Port& port = program.flow.nodes[output.node].outputs[output.port];
        Paths parts;
        for (int host = 0; host < std::ssize(program.hosts); host++)
            parts.push_back(probe_parts(folder, probe, host));
        if (port.axes.empty()) {
            write_values(parts, port.type, file);
        } else if (!write_last_token(parts, port.type, file)) {
            std::cerr << "launch.sh: warning: " + name + " gave no token, so its probe wrote no file\n";
        }
    }
}

}  // namespace udop::control
