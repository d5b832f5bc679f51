#include "codegen/generate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/files.hpp"
#include "base/launch_file.hpp"
#include "base/slurm_request.hpp"
#include "codegen/flags.hpp"
#include "codegen/job_script.hpp"
#include "codegen/makefile.hpp"
#include "codegen/plain_copies.hpp"
#include "codegen/roles.hpp"
#include "codegen/rules.hpp"
#include "codegen/straight_code.hpp"
#include "codegen/text.hpp"
#include "codegen/twin.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// Fills a project with the kernels of some uses, and then with programs that hold them.
class Generator {
public:
    Generator(const Application& app, const std::vector<KernelUse>& uses, const BuildSettings& settings)
        : app_(app), uses_(uses), prefix_(settings.prefix), variants_(variants_of(app, uses)) {
        project.variables = build_variables(settings);
        project.files.push_back({exactness_script, fill_template(prefix_, exactness_script)});
        if (std::ranges::any_of(uses, [](const KernelUse& use) { return use.kernel->is_twin; }))
            project.files.push_back({twin_script, fill_template(prefix_, twin_script)});
        add_runtime_sources("include");
        for (const Variant& variant : variants_.distinct) {
            const std::vector<Unit>& units = units_.emplace_back(units_of(variant, prefix_));
            for (const Unit& unit : units)
                if (!unit.text.empty()) project.files.push_back({unit.path, unit.text});
            std::ranges::move(plain_copy_files(variant), std::back_inserter(project.files));
            for (const auto& [file, source] : variant.kernel->plain_copies)
                project.copied_files.insert(file.lexically_normal());
            if (variant.kernel->is_twin) {
                project.files.push_back(twin_input(variant));
                project.rules.push_back(twin_rule(variant));
            }
            if (std::ranges::count(units, Language::cuda, &Unit::language) > 0)
                project.files.push_back({variant.options_file(), cuda_include_options(*variant.kernel)});
            project.rules.push_back(kernel_rule(variant, units));
        }
    }

    [[nodiscard]] const Variant& variant_of(std::size_t use) const {
        return variants_.distinct[variants_.of_use[use]];
    }

    void add_runtime_sources(const std::string& folder) {
        const fs::path root = prefix_ / "share/udop";
        std::vector<fs::path> paths;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / folder))
            if (entry.is_regular_file()) paths.push_back(entry.path());
        std::ranges::sort(paths);
        for (const fs::path& path : paths)
            project.files.push_back({"udop/" + path.lexically_relative(root).string(), read_file(path)});
    }

    void add_prebuilt(const std::string& path, const std::string& name) {
        project.files.push_back({path, read_file(prefix_ / "lib/udop" / name), path.starts_with("bin/")});
    }

    /// Everything that programs share.
    void prepare_programs(bool mpi) {
        mpi_ = mpi;
        add_runtime_sources("base");
        add_runtime_sources("runtime");
        add_prebuilt("build/libudop_base.a", "libudop_base.a");
        add_prebuilt("build/libudop_runtime.a", "libudop_runtime.a");
        if (mpi) project.rules.insert(project.rules.end(), {mpi_backend_rule(), mpi_record_rule()});
        if (has_target(Target::cuda)) project.rules.push_back(cuda_backend_rule());
        if (has_target(Target::opencl)) {
            add_runtime_sources("opencl");
            add_prebuilt(opencl_archive, "libudop_opencl.a");
        }
        for (std::size_t use = 0; use < uses_.size(); use++) {
            project.rules.push_back(copy_rule(variant_of(use), node_name(use), symbol(use)));
            copies_.push_back(project.rules.back().target);
        }
    }

    void replace_main(const MainFunction& main) {
        main_ = main;
        add_runtime_sources(fs::path(main.header).parent_path());
        add_prebuilt("build/" + main.archive, main.archive);
    }

    void add_program(const std::string& name, const std::string& comment,
                     const std::vector<std::size_t>& uses, const std::vector<StraightRun>& runs = {}) {
        const Needs needs = needs_of(uses);
        const std::string source = "roles/" + name + ".cpp";
        project.files.push_back({source, main_source(comment, uses, runs, needs)});
        project.rules.push_back(main_rule(name, source));
        std::vector<std::string> objects{project.rules.back().target};
        for (const std::size_t use : uses) objects.push_back(copies_[use]);
        if (!main_.archive.empty()) objects.push_back("build/" + main_.archive);
        project.rules.push_back(link_rule(name, objects, needs));
    }

    Project project;

private:
    [[nodiscard]] bool has_target(Target target) const {
        return std::ranges::any_of(uses_, [&](const KernelUse& use) { return use.kernel->target == target; });
    }

    [[nodiscard]] const std::string& node_name(std::size_t use) const {
        return app_.flow.nodes[uses_[use].node].name;
    }

    [[nodiscard]] std::string symbol(std::size_t use) const {
        return fmt::format("udop_{}_{:.100}", use, identifier(node_name(use)));
    }

    [[nodiscard]] Needs needs_of(const std::vector<std::size_t>& uses) const {
        std::set<std::size_t> variants;
        for (const std::size_t use : uses) variants.insert(variants_.of_use[use]);
        Needs needs{.mpi = mpi_};
        for (const std::size_t variant : variants) {
            const Kernel& kernel = *variants_.distinct[variant].kernel;
            needs.gpu |= kernel.target == Target::cuda;
            needs.opencl |= kernel.target == Target::opencl;
            needs.libraries = needs.libraries + link_words(kernel);
            for (const Unit& unit : units_[variant]) {
                needs.cuda |= unit.language == Language::cuda;
                needs.fortran |= unit.language == Language::fortran;
            }
        }
        return needs;
    }

    [[nodiscard]] std::string main_source(const std::string& comment, const std::vector<std::size_t>& uses,
                                          const std::vector<StraightRun>& runs, const Needs& needs) const {
        const StraightCode straight = straight_code(app_.flow, runs, [&](int node) {
            const auto use = std::ranges::find(uses_, node, &KernelUse::node);
            return use == uses_.end() ? "" : symbol(use - uses_.begin());
        });
        std::string declarations;
        std::string kernels;
        for (const std::size_t use : uses) {
            declarations += fmt::format("extern \"C\" const udop_kernel {};\n", symbol(use));
            kernels += fmt::format("        {{{}, {}, &{}}},\n", c_string(node_name(use)),
                                   c_string(uses_[use].kernel->name), symbol(use));
        }
        return fill_template(prefix_, "main.cpp.in",
                             {{"COMMENT", comment},
                              {"HEADER", main_.header},
                              {"MAIN", main_.name},
                              {"DECLARATIONS", declarations},
                              {"KERNELS", kernels},
                              {"RUN_INCLUSION", straight.inclusion},
                              {"RUN_FUNCTIONS", straight.functions},
                              {"RUNS", straight.argument},
                              {"TRANSPORT", needs.mpi ? "udop::open_mpi_transport" : "nullptr"},
                              {"GPU", needs.gpu ? "udop::open_cuda_device" : "nullptr"},
                              {"OPENCL", needs.opencl ? "udop::open_opencl_device" : "nullptr"}});
    }

    const Application& app_;
    const std::vector<KernelUse>& uses_;
    fs::path prefix_;
    Variants variants_;
    std::vector<std::vector<Unit>> units_;  ///< For each variant.
    std::vector<std::string> copies_;       ///< The object of each use.
    MainFunction main_;
    bool mpi_ = false;
};

LaunchFile launch_file(const Plan& plan, const std::vector<HostRole>& roles, bool debug) {
    LaunchFile file{.debug = debug, .access = plan.access, .claims = plan.claims};
    file.programs.resize(plan.program.hosts.size());
    for (const HostRole& role : roles)
        for (const int host : role.hosts) file.programs[host] = "bin/" + role.name;
    // Without shared files srun makes the allocation, and knows no forecast.
    if (const std::optional<long> minutes = minutes_to_ask(plan.access.slurm, plan.seconds))
        file.access.slurm.seconds = 60.0 * static_cast<double>(*minutes);
    if (plan.access.launcher != Launcher::slurm) {
        file.access.slurm = {};
        file.claims.clear();
    }
    return file;
}

}  // namespace

KernelProject generate_kernels(const Application& app, const std::vector<KernelUse>& uses,
                               const BuildSettings& settings) {
    Generator generator(app, uses, settings);
    std::vector<std::string> objects;
    for (std::size_t use = 0; use < uses.size(); use++) objects.push_back(generator.variant_of(use).object());
    return {std::move(generator.project), objects};
}

Project generate_program(const Application& app, const std::vector<KernelUse>& uses,
                         const BuildSettings& settings, const MainFunction& main) {
    std::vector<std::size_t> all(uses.size());
    std::iota(all.begin(), all.end(), 0);
    Generator generator(app, uses, settings);
    generator.prepare_programs(false);
    if (!main.archive.empty()) generator.replace_main(main);
    generator.add_program("trial", "// A program for one host, with every kernel that a trial may ask for.",
                          all);
    return std::move(generator.project);
}

Project generate_application(const Application& app, const Plan& plan, const BuildSettings& settings) {
    const Program& program = plan.program;
    std::vector<KernelUse> uses;
    std::vector<std::vector<std::size_t>> uses_of_node(plan.choices.size());
    for (int node = 0; node < std::ssize(plan.choices); node++) {
        const Pattern& pattern = plan.choices[node].pattern;
        for (const Kernel* kernel : {pattern.kernel, pattern.hybrid ? pattern.hybrid->cpu_kernel : nullptr}) {
            if (kernel == nullptr) continue;
            uses_of_node[node].push_back(uses.size());
            uses.push_back({node, kernel});
        }
    }

    Generator generator(app, uses, settings);
    generator.add_runtime_sources("control");
    generator.prepare_programs(program.hosts.size() > 1 && plan.access.transport == TransportKind::mpi);
    generator.add_prebuilt("bin/control", "udop-control");
    const std::vector<HostRole> roles = roles_of(program);
    const std::vector<StraightRun> all_runs = straight_runs(program);
    for (const HostRole& role : roles) {
        std::vector<std::size_t> held;
        for (const int node : role.nodes)
            held.insert(held.end(), uses_of_node[node].begin(), uses_of_node[node].end());
        std::vector<StraightRun> runs;
        for (const StraightRun& run : all_runs)
            if (std::ranges::binary_search(role.hosts, run.worker.host)) runs.push_back(run);
        generator.add_program(role.name, describe(role, program), held, runs);
    }

    Project project = std::move(generator.project);
    project.files.insert(project.files.end(),
                         {{"program.json", to_json(program).dump()},
                          {"launch.json", to_json(launch_file(plan, roles, settings.debug)).dump()},
                          {"Makefile", makefile(project, settings.prefix)},
                          {"make-helper.sh", fill_template(settings.prefix, "make-helper.sh")},
                          {"launch.sh", fill_template(settings.prefix, "launch.sh"), true}});
    if (plan.access.launcher == Launcher::slurm)
        project.files.push_back({"job.sbatch", job_script(plan, settings.prefix), true});
    return project;
}

}  // namespace udop
