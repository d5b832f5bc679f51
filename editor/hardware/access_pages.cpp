#include "editor/hardware/access_pages.hpp"

#include <QFormLayout>
#include <QWidget>

namespace udop::editor {
namespace {

QFormLayout& make_page() {
    auto* const form = new QFormLayout(new QWidget);
    form->setContentsMargins(0, 14, 0, 0);
    return *form;
}

}  // namespace

QWidget* make_network_page(ClusterFields& fields) {
    QFormLayout& form = make_page();
    fields.add_choice(
        form, {.key = "network.transport", .title = "Transport", .tip = "What carries tokens between hosts"},
        {"mpi", "tcp"});
    fields.add_line(form, {"network.interface", "Interface", "any, or as in eth0",
                           "The network interface for the run's data"});
    fields.add_line(form,
                    {"network.bandwidth", "Bandwidth", "10Gb/s", "Of one link, as in 10Gb/s or 1.25GB/s"});
    fields.add_line(form, {"network.latency", "Latency", "20us", "Of one link, as in 20us or 0.1ms"});
    fields.add_flag(form, {"shared_files", "Files", "Every host sees this machine's files",
                           "Without a shared file system, each program is copied to its hosts"});
    return form.parentWidget();
}

QWidget* make_slurm_page(ClusterFields& fields) {
    QFormLayout& form = make_page();
    fields.add_line(form, {"slurm.partition", "Partition", "Slurm's default"});
    fields.add_line(form, {"slurm.account", "Account", "your default"});
    fields.add_line(
        form, {"slurm.time", "Time limit", "from the plan, or as in 30min", "As in 30min, 2h or 1-12:00:00"});
    fields.add_line(form,
                    {"slurm.mpi", "MPI plugin", "what suits the MPI library", "For srun --mpi=, as in pmix"});
    fields.add_lines(form, {"slurm.setup", "Set-up lines", "as in: module load cuda",
                            "Shell lines that the job runs first"});
    fields.add_lines(form, {"slurm.options", "Other options", "as in: --qos=high",
                            "Long options of sbatch, one on each line"});
    return form.parentWidget();
}

}  // namespace udop::editor
