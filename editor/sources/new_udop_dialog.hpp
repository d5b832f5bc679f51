#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "editor/sources/new_file_dialog.hpp"

class QCheckBox;
class QHBoxLayout;

namespace udop::editor {

class FormTable;

/// Declares a new UDOP, and writes it to one file with the skeleton of its kernel.
class NewUdopDialog : public NewFileDialog {
    Q_OBJECT

public:
    NewUdopDialog(const std::filesystem::path& folder, std::vector<std::filesystem::path> includes,
                  QWidget* parent = nullptr);

private:
    [[nodiscard]] QStringList command() const override;

    QLayout* make_names();
    void add_tables(QVBoxLayout* layout);
    void add_behaviour(QVBoxLayout* layout);
    /// Offers the choices that the ports allow.
    void follow_ports();
    [[nodiscard]] QStringList split() const;

    QLineEdit* name_ = nullptr;
    QLineEdit* category_ = nullptr;
    QLineEdit* description_ = nullptr;
    FormTable* inputs_ = nullptr;
    FormTable* outputs_ = nullptr;
    FormTable* parameters_ = nullptr;
    QHBoxLayout* split_line_ = nullptr;
    QLabel* no_dimensions_ = nullptr;
    std::vector<QCheckBox*> split_;
    QCheckBox* pure_ = nullptr;
    QCheckBox* stream_ = nullptr;
    QCheckBox* effects_ = nullptr;
};

/// Writes the skeleton of another kernel for a UDOP.
class NewKernelDialog : public NewFileDialog {
    Q_OBJECT

public:
    NewKernelDialog(const std::string& udop, const std::filesystem::path& folder,
                    std::vector<std::filesystem::path> includes, QWidget* parent = nullptr);

private:
    [[nodiscard]] QStringList command() const override { return {"kernel"}; }
};

}  // namespace udop::editor
