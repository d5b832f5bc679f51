#pragma once

#include <QStackedWidget>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "editor/run/runner.hpp"
#include "editor/run/token_file.hpp"

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QVBoxLayout;

namespace udop::editor {

/// What the probed wires carried in the last run.
class ProbePanel : public QStackedWidget {
    Q_OBJECT
public:
    explicit ProbePanel(Runner& runner, QWidget* parent = nullptr);

    /// The wires on offer, named as in `Job::probes`. What is known of any other is forgotten.
    void set_probes(const std::vector<std::string>& names);
    /// Does nothing for a wire that is not on offer.
    void show_probe(const std::string& name);

private:
    enum class View { numbers, line, heat_map };

    /// A wire's token, and how the user looks at it. That outlasts a run while the shape stays the same.
    struct Probe {
        std::shared_ptr<const TokenFile> token;
        bool is_series = false;
        QString excuse = "Run the application to see what this wire carries.";  ///< For having no token.
        Point shape;
        Point at;
        View view = View::line;
        int row_axis = Slice::no_axis;
        int column_axis = 0;
        Part part = Part::magnitude;
        bool logarithmic = false;

        void take(const ProbeFile& file);
        void look_as(View new_view);
    };

    QWidget* make_controls();
    void take_tokens(const Outcome& outcome);
    Probe& current();
    void show_controls();
    void offer_axes(const Probe& probe);
    void add_slider(int axis);
    void show_view();

    std::map<std::string, Probe> probes_;
    QComboBox* wires_ = nullptr;
    QLabel* form_ = nullptr;
    QWidget* options_ = nullptr;
    QButtonGroup* views_ = nullptr;
    QComboBox* axes_ = nullptr;
    QComboBox* parts_ = nullptr;
    QCheckBox* logarithmic_ = nullptr;
    QFormLayout* sliders_ = nullptr;
    QLabel* caption_ = nullptr;
    QVBoxLayout* stage_ = nullptr;
    QWidget* view_ = nullptr;
};

}  // namespace udop::editor
