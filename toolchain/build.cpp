#include "toolchain/build.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "codegen/generate.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/depfile.hpp"
#include "toolchain/hash.hpp"
#include "toolchain/process.hpp"
#include "toolchain/scratch_folder.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;

/// Whether the file belongs to a compiler or a system library, of which another machine has its own.
bool is_installed(const std::string& path, const Tools& tools) {
    std::vector<fs::path> folders{"/usr/include", "/usr/lib", "/usr/local/include",
                                  tools.cuda_home / "include", tools.cuda_home / "targets"};
    for (const std::optional<Tool>& tool : {tools.c, tools.cpp, tools.fortran, tools.mpi})
        for (const char* name : {"include", "lib"})
            if (tool) folders.push_back(tool->path.parent_path().parent_path() / name);
    return std::ranges::any_of(
        folders, [&](const fs::path& folder) { return path.starts_with(folder.native() + '/'); });
}

bool is_users(const fs::path& file, const Tools& tools) {
    return file.is_absolute() && !is_installed(file.lexically_normal(), tools) && fs::exists(file);
}

/// Copies of the user's files, for `make` on a machine that lacks them.
std::vector<ProjectFile> source_copies(const std::map<std::string, Product>& products, const Tools& tools) {
    std::map<std::string, fs::path> originals;
    for (const auto& [target, product] : products)
        for (const fs::path file : product.files_read)
            if (is_users(file, tools)) originals.emplace("sources" + file.lexically_normal().string(), file);
    std::vector<ProjectFile> copies;
    copies.reserve(originals.size());
    for (const auto& [path, original] : originals) copies.push_back({path, read_file(original)});
    return copies;
}

}  // namespace

std::vector<KernelSources> kernel_sources(const Application& app, const std::vector<KernelUse>& uses,
                                          const Toolchain& toolchain) {
    const KernelProject kernels = generate_kernels(app, uses, build_settings(toolchain));
    const ScratchFolder scratch;
    std::map<std::string, KernelSources> of_object;
    for (const auto& [object, product] : build_project(kernels.project, toolchain, scratch.path())) {
        KernelSources& sources = of_object[object] = {.build_hash = product.sources_hash};
        for (const fs::path file : product.files_read)
            if (is_users(file, toolchain.tools))
                sources.files[file.lexically_normal()] = Hasher().add(read_file(file)).hex();
    }
    std::vector<KernelSources> of_use;
    of_use.reserve(uses.size());
    for (const std::string& object : kernels.objects) of_use.push_back(of_object.at(object));
    return of_use;
}

fs::path build_program(const Application& app, const std::vector<KernelUse>& uses, const Toolchain& toolchain,
                       const fs::path& folder, const MainFunction& main) {
    const Project project = generate_program(app, uses, build_settings(toolchain), main);
    build_project(project, toolchain, folder);
    return folder / project.rules.back().target;
}

std::vector<ProjectFile> build_application(const Application& app, const Plan& plan,
                                           const Toolchain& toolchain) {
    if (plan.program.hosts.size() > 1 && plan.access.transport == TransportKind::mpi && !toolchain.tools.mpi)
        throw Error(
            "the mpi transport needs mpicxx, which is not on the PATH: install Open MPI or MPICH, or use the "
            "tcp transport");
    const Project project = generate_application(app, plan, build_settings(toolchain));
    const ScratchFolder scratch;
    std::map<std::string, Product> products = build_project(project, toolchain, scratch.path());

    std::vector<ProjectFile> files = source_copies(products, toolchain.tools);
    files.push_back(
        {"build/machine", output_of({"sh", scratch.path() / "make-helper.sh", "machine"}).value_or("")});
    for (const fs::path& file : project.copied_files)
        files.push_back({"adapters/originals" + file.string(), read_file(file)});
    files.insert(files.end(), project.files.begin(), project.files.end());
    for (const Rule& rule : project.rules) {
        Product& product = products.at(rule.target);
        if (!rule.depfiles.empty())
            files.push_back({rule.depfiles.front(), make_depfile(rule.target, product.files_read)});
        files.push_back({rule.target, std::move(product.contents), rule.makes_program()});
    }
    return files;
}

}  // namespace udop
