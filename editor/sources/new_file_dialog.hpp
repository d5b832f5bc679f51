#pragma once

#include <QDialog>
#include <QStringList>
#include <filesystem>
#include <vector>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace udop::editor {

/// A form whose answers `udopc new` turns into a source file. It is accepted once that file is written.
class NewFileDialog : public QDialog {
    Q_OBJECT

public:
    /// Absolute.
    [[nodiscard]] std::filesystem::path file() const { return file_; }

    void accept() override;
    void reject() override;

protected:
    /// `includes` hold the UDOPs that exist already. They and the new file are relative to `folder`.
    NewFileDialog(const std::filesystem::path& folder, std::vector<std::filesystem::path> includes,
                  QWidget* parent);

    /// Puts the form above the choice of language and file.
    void set_form(QWidget* form);
    /// The file is named after it, unless the user has named it.
    void set_udop_name(const QString& name);

    /// "udop" or "kernel", then its options. Throws Error for a form that is not filled in.
    [[nodiscard]] virtual QStringList command() const = 0;

private:
    void suggest_file();
    void browse();
    void follow_ending();
    void complain(const QString& message);

    std::filesystem::path folder_;
    std::vector<std::filesystem::path> includes_;
    std::filesystem::path file_;
    QString udop_name_;
    bool named_by_user_ = false;

    QVBoxLayout* layout_;
    QComboBox* language_;
    QLineEdit* file_field_;
    QLabel* complaint_;
    QPushButton* create_ = nullptr;
};

}  // namespace udop::editor
