#include "codegen/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "codegen/cpu_flags.hpp"

namespace udop {
namespace {
namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

bool has_flag(const Kernel& kernel, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(kernel.flags,
                               [&](const std::string& flag) { return starts_with_any(flag, prefixes); });
}

bool asks_for_fast_math(const Kernel& kernel) {
    return has_flag(kernel, {"-ffast-math", "-Ofast", "-funsafe-math-optimizations"});
}

/// Makes one word of an option and its value, as of "-I" and a folder.
Strings joined_options(const Strings& words) {
    Strings joined;
    for (const std::string& word : words) {
        const std::string last = joined.empty() ? "" : joined.back();
        if (last.size() == 2 && starts_with_any(last, {"-I", "-D", "-U", "-L", "-l"}))
            joined.back() += word;
        else if (last == "-Xlinker")
            joined.back() = "-Wl," + word;
        else
            joined.push_back(word);
    }
    return joined;
}

Strings gencode_flags(const std::set<int>& architectures) {
    Strings flags;
    for (const int sm : architectures)
        flags.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", sm));
    if (!flags.empty())
        flags.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", *architectures.begin()));
    return flags;
}

/// gcc fuses complex products in vector loops whatever -ffp-contract says, so it must not have the
/// instructions. Those of 512 bits cannot be taken away, which keep-exact.sh makes up for.
Strings exact_flags(const BuildSettings& settings) {
    if (settings.architecture != "x86") return {"-ffp-contract=off"};
    return {"-ffp-contract=off", "-mno-fma", "-mno-fma4", "-mno-avx512vl"};
}

Words cpu_words(const Kernel& kernel, Language language) {
    Words words{CommandWord::variable("CPU_FLAGS")};
    for (const std::string& feature : kernel.features)
        words.push_back(CommandWord::variable(variable_for(feature)));
    if (!asks_for_fast_math(kernel) && !has_flag(kernel, {"-ffp-contract=fast", "-ffp-contract=on"})) {
        words.push_back(CommandWord::variable("EXACT_FLAGS"));
        for (const std::string& feature : kernel.features)
            if (feature == "fma" || feature == "avx512vl") words.emplace_back("-m" + feature);
    }
    // Without its standard folders gfortran does not learn of libmvec, whose results depend on the box.
    if (language == Language::fortran && !asks_for_fast_math(kernel))
        words =
            words + Words{"-nostdinc", "-fintrinsic-modules-path", {CommandWord::Kind::fortran_modules, ""}};
    return words;
}

Words cuda_words(const Kernel& kernel) {
    Words words;
    if (!has_flag(kernel, {"--fmad", "-fmad", "--use_fast_math", "-use_fast_math"}))
        words.emplace_back("--fmad=false");
    if (!has_flag(kernel, {"-arch", "--gpu-architecture", "-gencode", "--generate-code"}))
        words.push_back(CommandWord::variable("GPU_FLAGS"));
    return words;
}

/// FLAGS are written for the kernel's own compiler. That of a source in another language gets what it knows.
bool applies(std::string_view flag, Language written_for, Language language) {
    if (written_for == Language::opencl) return false;  // Its adapter hands them to the driver.
    if (flag.starts_with("-flto")) return false;  // Symbols can be made private only in real object code.
    if (written_for == language || starts_with_any(flag, {"-I", "-D", "-U"})) return true;
    if (written_for == Language::cuda || language == Language::cuda) return false;
    return starts_with_any(flag, {"-O", "-m", "-g", "-fopenmp", "-ffast-math", "-ffp-contract", "-pthread"});
}

Words user_words(const Kernel& kernel, Language language) {
    Words words;
    for (const std::string& word : joined_options(kernel.flags)) {
        if (!applies(word, kernel.language, language)) continue;
        if (!word.starts_with("-I/"))
            words.emplace_back(word);
        else if (language != Language::cuda)
            words = words + Words{"-I", {CommandWord::Kind::user_path, word.substr(2)}};
    }
    for (const std::string& package : packages_of(kernel))
        words.emplace_back(CommandWord::Kind::package_cflags, package);
    return words;
}

/// A library that the linker finds in a folder of the user's must be found there at run time too.
Words library_folder(const fs::path& folder) {
    if (!loader_can_search(folder)) return {"-L" + folder.string()};
    return {"-L" + folder.string(), "-Xlinker", "-rpath", "-Xlinker", folder.string()};
}

}  // namespace

std::vector<Variable> build_variables(const BuildSettings& settings) {
    const Tools& tools = settings.tools;
    const auto program = [](const std::optional<Tool>& tool, const char* usual) {
        return Strings{tool ? tool->name : usual};
    };
    const auto pick = [&](const Strings& debug, const Strings& release) {
        return settings.debug ? debug : release;
    };
    const std::string cuda = tools.cuda_home.empty() ? "/usr/local/cuda" : tools.cuda_home.string();
    std::vector<Variable> variables{
        {"CC", program(tools.c, "gcc")},
        {"CXX", program(tools.cpp, "g++")},
        {"FC", program(tools.fortran, "gfortran")},
        {"NVCC", program(tools.cuda, "nvcc")},
        {"MPICXX", program(tools.mpi, "mpicxx")},
        {"GPU_FLAGS", gencode_flags(settings.gpu_architectures)},
        {"EXACT_FLAGS", exact_flags(settings), "These keep a kernel's bits the same under every plan."},
        {"OPTIMIZE", pick({"-O0", "-g"}, {"-O3", "-g1"})},
        {"SANITIZE", pick({"-fsanitize=address,undefined", "-fno-sanitize-recover=undefined"}, {})},
        {"CFLAGS", {"-Iudop/include", "-Iadapters", "-ffunction-sections", "-fdata-sections"}},
        {"CXXFLAGS",
         {"-Iudop/include", "-Iadapters", "-ffunction-sections", "-fdata-sections", "-fno-gnu-unique",
          "-std=gnu++20"}},
        {"FFLAGS", {"-ffunction-sections", "-fdata-sections", "-frecursive", "-ffree-line-length-none"}},
        {"FORTRAN_CHECKS", pick({"-fcheck=all,no-recursion,no-array-temps"}, {})},
        {"NVCC_OPTIMIZE", pick({"-g", "-G"}, {"-Xcompiler=-O3"})},
        {"NVCCFLAGS",
         {"-Iudop/include", "-Iadapters", "--forward-unknown-to-host-compiler", "-Wno-deprecated-gpu-targets",
          "--extended-lambda",
          "-Xcompiler=-ffunction-sections,-fdata-sections,-fno-gnu-unique,-ffp-contract=off"}},
        {"RUNTIME_OPTIMIZE", {"-O2"}},
        {"RUNTIME_FLAGS", {"-std=c++20", "-pthread", "-Iudop", "-Iudop/include"}},
        {"CUDA_INCLUDES", {"-I" + cuda + "/include"}},
        {"CUDA_LIBS",
         {"-L" + cuda + "/lib64", "-L" + cuda + "/lib", "-Wl,-rpath," + cuda + "/lib64:" + cuda + "/lib",
          "-lcudart_static", "-ldl", "-lrt"}},
    };
    std::ranges::move(cpu_variables(settings), back_inserter(variables));
    return variables;
}

Words compile_words(const Kernel& kernel, Language language) {
    const auto variables = [](std::initializer_list<const char*> names) {
        Words words;
        for (const char* name : names) words.push_back(CommandWord::variable(name));
        return words;
    };
    const Words own = user_words(kernel, language);
    if (language == Language::cuda)
        return variables({"NVCC", "NVCCFLAGS", "NVCC_OPTIMIZE"}) + cuda_words(kernel) + own;
    Words compiler = language == Language::c     ? variables({"CC", "CFLAGS"})
                     : language == Language::cpp ? variables({"CXX", "CXXFLAGS"})
                                                 : variables({"FC", "FFLAGS", "FORTRAN_CHECKS"});
    if (kernel.target == Target::cuda) compiler.push_back(CommandWord::variable("CUDA_INCLUDES"));
    return compiler + variables({"OPTIMIZE", "SANITIZE"}) + cpu_words(kernel, language) + own;
}

Words preprocessor_words(const Kernel& kernel) {
    return Words{CommandWord::variable(kernel.language == Language::c ? "CFLAGS" : "CXXFLAGS")} +
           user_words(kernel, kernel.language);
}

std::string cuda_include_options(const Kernel& kernel) {
    std::string options;
    for (const std::string& word : joined_options(kernel.flags)) {
        if (!word.starts_with("-I/")) continue;
        const std::string folder = word.substr(2);
        options +=
            (std::ostringstream() << std::quoted(word) << ' ' << std::quoted("-Isources" + folder) << '\n')
                .str();
    }
    return options;
}

Words link_words(const Kernel& kernel) {
    Words words;
    for (const std::string& flag : kernel.flags)
        if (flag == "-fopenmp" || flag == "--coverage" || flag.starts_with("-fsanitize="))
            words.emplace_back(flag);
    for (const std::string& word : joined_options(kernel.link)) {
        if (word.starts_with("-L"))
            words = words + library_folder(word.substr(2));
        else if (word.starts_with('/'))
            words = words + library_folder(fs::path(word).parent_path()) + Words{word};
        else
            words.emplace_back(
                word.starts_with('-') ? CommandWord::Kind::literal : CommandWord::Kind::package_libs, word);
    }
    return words;
}

std::vector<std::string> packages_of(const Kernel& kernel) {
    Strings packages;
    for (const CommandWord& word : link_words(kernel))
        if (word.kind == CommandWord::Kind::package_libs) packages.push_back(word.text);
    return packages;
}

std::vector<fs::path> library_folders(const Kernel& kernel) {
    std::vector<fs::path> folders;
    for (const CommandWord& word : link_words(kernel))
        if (word.text.starts_with("-L")) folders.emplace_back(word.text.substr(2));
    return folders;
}

bool loader_can_search(const fs::path& folder) { return folder.native().find(':') == std::string::npos; }

bool needs_device_link(const Kernel& kernel) {
    return has_flag(kernel, {"-rdc", "--relocatable-device-code"});
}

}  // namespace udop
