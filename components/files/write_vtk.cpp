#include <memory>
#include <optional>

#include "vtk_image.hpp"

/// UDOP WriteVtk
/// Writes a grid of [x], [y][x] or [z][y][x] points for ParaView. A `path` that ends in .vti takes one token.
/// One that ends in .pvd takes a series, each token at its `time`, or at 0, 1, 2, … if the time never changes.
/// `fields` names the values. With several, as in "velocity[2], pressure", they lie along one more, last axis.
/// TYPE T = int8|int16|int32|int64|uint8|uint16|uint32|uint64|float|double
/// + T[shape...] in
/// + double time = 0
/// PARAM path path
/// PARAM string fields = "value"
/// PARAM double x_start = 0
/// PARAM double x_step = 1
/// PARAM double y_start = 0
/// PARAM double y_step = 1
/// PARAM double z_start = 0
/// PARAM double z_step = 1
/// EFFECTS
/// CATEGORY Files

namespace components::vtk {

// NAME.pvd, and the files NAME_000000.vti, … that it lists. Until the run ends well they are all called
// NAME.partial…, so a run can be watched, and one that fails leaves both its snapshots and the earlier series.
class Series {
public:
    explicit Series(const std::string& path)
        : stem_(path.substr(0, path.rfind('.'))), partial_stem_(stem_ + ".partial") {}

    [[nodiscard]] std::string next_path() const { return snapshot_path(partial_stem_, times_.size()); }

    // The list of a long series is renewed ever more seldom, so that its cost stays in proportion.
    void add(double time) {
        times_.push_back(time);
        if (times_.size() <= listed_ + listed_ / 64) return;
        OutputFile list(partial_stem_ + ".pvd");
        list.write(list_text(partial_stem_));
        list.commit();
        listed_ = times_.size();
    }

    void commit(OutputFile& list, bool stopped) const {
        if (stopped) {
            list.write(list_text(partial_stem_));
            return list.commit(stopped);
        }
        const std::size_t earlier = count_listed(list.path());
        list.write(list_text(stem_));
        list.flush();
        for (std::size_t i = 0; i < times_.size(); i++)
            if (std::rename(snapshot_path(partial_stem_, i).c_str(), snapshot_path(stem_, i).c_str()) != 0)
                list.fail("cannot replace " + snapshot_path(stem_, i) + ": " + std::strerror(errno));
        list.commit();
        // What a longer run has left would pass for a part of this one.
        for (std::size_t i = times_.size(); i < earlier; i++) unlink(snapshot_path(stem_, i).c_str());
        for (std::size_t i = times_.size(); unlink(snapshot_path(partial_stem_, i).c_str()) == 0;) i++;
        unlink((partial_stem_ + ".pvd").c_str());
    }

private:
    static std::string snapshot_path(const std::string& stem, std::size_t index) {
        char ending[32];
        std::snprintf(ending, sizeof ending, "_%06zu.vti", index);
        return stem + ending;
    }

    static std::string file_attribute(const std::string& stem, std::size_t index) {
        return attribute("file", file_name_of(snapshot_path(stem, index).c_str()));
    }

    // How many of this series's snapshots a list names.
    [[nodiscard]] std::size_t count_listed(const std::string& path) const {
        std::FILE* list = std::fopen(path.c_str(), "re");
        if (list == nullptr) return 0;
        std::size_t count = 0;
        for (char line[PATH_MAX]; std::fgets(line, sizeof line, list) != nullptr;)
            if (std::strstr(line, file_attribute(stem_, count).c_str()) != nullptr) count++;
        std::fclose(list);
        return count;
    }

    [[nodiscard]] std::string list_text(const std::string& stem) const {
        constexpr int digits = 15;  // So that a sum of steps shows as 1, and not as 0.9999999999999999.
        bool time_passes = times_.size() == 1;
        for (const double time : times_) time_passes |= time != times_[0];
        std::string text = file_start("Collection") + "  <Collection>\n";
        for (std::size_t i = 0; i < times_.size(); i++)
            text += "    <DataSet" +
                    attribute("timestep", numbers_text({time_passes ? times_[i] : i}, digits)) +
                    file_attribute(stem, i) + "/>\n";
        return text + "  </Collection>\n</VTKFile>\n";
    }

    std::string stem_, partial_stem_;
    std::vector<double> times_;
    std::size_t listed_ = 0;
};

class Writer {
public:
    Writer(const std::string& path, ImageFormat format) : file_(path), format_(std::move(format)) {
        if (path.ends_with(".vti")) return;
        if (!path.ends_with(".pvd")) file_.fail("its name must end in .vti, or for a series in .pvd");
        if (const char* name = file_name_of(path.c_str()); escaped(name, is_no_xml) != name)
            file_.fail("a series needs a name in UTF-8 without control characters, since XML must hold it");
        series_.emplace(path);
    }

    template <class Number>
    void add(const Number* values, const long* shape, int rank, double time) {
        if (series_) {
            OutputFile snapshot(series_->next_path());
            format_.write(snapshot, values, shape, rank);
            snapshot.commit();
            return series_->add(time);
        }
        if (std::exchange(has_image_, true))
            file_.fail("it got a second token; end the name in .pvd to write a series");
        format_.write(file_, values, shape, rank);
    }

    void finish(bool stopped) {
        if (series_)
            series_->commit(file_, stopped);
        else if (has_image_)
            file_.commit(stopped);
        else
            std::fprintf(stderr, "warning: no token came, so %s was not written\n", file_.path().c_str());
    }

private:
    OutputFile file_;
    ImageFormat format_;
    std::optional<Series> series_;
    bool has_image_ = false;
};

void open_writer(Writer** state, const char* path, const char* fields, double x_start, double x_step,
                 double y_start, double y_step, double z_start, double z_step) {
    *state = new Writer(path, ImageFormat(fields, {x_start, y_start, z_start}, {x_step, y_step, z_step}));
}

void close_writer(Writer* state, bool stopped) { std::unique_ptr<Writer>(state)->finish(stopped); }

/// KERNEL write_vtk
/// > WriteVtk
/// @cpu
/// SETUP open_writer
/// FINISH close_writer
/// FLAGS -O1
template <class T>
void write_vtk(const T* in, const long* shape, int shape_rank, double time, Writer* state) {
    state->add(in, shape, shape_rank, time);
}

}  // namespace components::vtk
