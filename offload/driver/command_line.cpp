#include "offload/driver/command_line.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "model/library/text.hpp"

namespace udop::cc {
namespace {
using Kind = Argument::Kind;
using text::is_any_of;

bool takes_value(const std::string& option) {
    return is_any_of(option, {"-o",        "-x",       "-I",       "-D",          "-U",
                              "-L",        "-l",       "-B",       "-T",          "-u",
                              "-z",        "-e",       "-MF",      "-MT",         "-MQ",
                              "-include",  "-imacros", "-isystem", "-iquote",     "-idirafter",
                              "-isysroot", "-iprefix", "-Xlinker", "-Xassembler", "-Xpreprocessor",
                              "--param",   "--sysroot"});
}

Kind kind_of_option(const std::string& option) {
    if (option.starts_with("-M") || option.starts_with("-Wp,-M")) return Kind::dependencies;
    const bool links = option.starts_with("-l") || option.starts_with("-L") || option.starts_with("-Wl,") ||
                       is_any_of(option, {"-Xlinker", "-T", "-u", "-z", "-e", "-rdynamic"});
    return links ? Kind::linking : Kind::option;
}

Kind kind_of_file(const std::filesystem::path& file, const std::string& language) {
    const bool is_source =
        language.empty()
            ? is_any_of(file.extension().native(), {".c", ".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CPP"})
            : language == "c" || language == "c++";
    return is_source && file != "-" ? Kind::source : Kind::other_input;
}

bool read_own_option(const std::string& word, CommandLine& line) {
    const std::string name = word.substr(0, word.find('=')),
                      value = word.substr(std::min(name.size() + 1, word.size()));
    if (word == "--report") return line.reports = true;
    if (word == "--keep") return line.keeps_files = true;
    if (word == "--help") return line.wants_help = true;
    if (!is_any_of(name, {"--gpu-arch", "--twin", "--twin-port", "--twin-list"})) return false;
    if (value.empty()) throw Error(name + " needs a value after '='");
    if (name == "--twin") line.twin.function = value;
    if (name == "--twin-port") line.twin.ports.push_back(value);
    if (name == "--twin-list")
        line.twin.tables[value.substr(0, value.find(':'))] =
            text::parse_number<int>(value.substr(value.find(':') + 1)).value_or(1);
    if (name == "--gpu-arch") {
        const std::string number = value.substr(value.starts_with("sm_") ? 3 : 0);
        if (!text::parse_number<int>(number))
            throw Error("--gpu-arch takes a compute capability, such as sm_90, not '" + value + "'");
        line.gpu_architectures.push_back(number);
    }
    return true;
}

}  // namespace

const std::string_view usage = R"(usage: udop-cc [options] FILE...

Compiles and links as cc -fopenmp does, and adds a CUDA version of each parallel loop. udop-c++ stands in for c++.

  --report           say of each parallel region whether it is offloaded, or why not
  --keep             write FILE.udop.cu and FILE.udop.i, the device's and the host's code, beside the output
  --gpu-arch=sm_NN   compile for that GPU; may be repeated (default: this machine's, or else any)
Every other option goes to gcc, or to the compiler in UDOP_HOST_CC or UDOP_HOST_CXX.

When the program runs:
  UDOP_OFFLOAD           auto (the default), mandatory, off or emulate
  UDOP_OFFLOAD_THREADS   threads in a block (default: 256)
  UDOP_OFFLOAD_BLOCKS    blocks in a launch (default: as many as the loop fills)
  UDOP_OFFLOAD_SUMMARY   if 1, say at the end where each loop ran, and what was copied

Examples:
  udop-cc -O2 --report heat.c -o heat -lm
  make CC=udop-cc CXX=udop-c++
)";

Words operator+(Words a, const Words& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Words CommandLine::words_of(Kind kind) const {
    Words words;
    for (const Argument& argument : arguments)
        if (argument.kind == kind) words = std::move(words) + argument.words;
    return words;
}

bool CommandLine::has_option(std::initializer_list<std::string_view> prefixes) const {
    return std::ranges::any_of(arguments, [&](const Argument& argument) {
        return std::ranges::any_of(
            prefixes, [&](std::string_view prefix) { return argument.words.front().starts_with(prefix); });
    });
}

CommandLine read_command_line(const Words& words) {
    CommandLine line;
    std::string language;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (read_own_option(*word, line)) continue;
        const std::string& first = *word;
        Words own{first};
        if (takes_value(first) && word + 1 == words.end()) throw Error(first + " needs a value");
        if (takes_value(first)) own.push_back(*++word);
        line.all = std::move(line.all) + own;
        const std::string value =
            own.size() > 1 ? own.back() : first.substr(std::min<std::size_t>(2, first.size()));
        line.wants_version |= first == "--version";
        if (first.starts_with("-o"))
            line.output = value;
        else if (first.starts_with("-x"))
            language = value == "none" ? "" : value;
        else if (is_any_of(first, {"-E", "-S", "-M", "-MM", "-fsyntax-only", "-###", "-r"}))
            line.goal = CommandLine::Goal::something_else;
        else if (first == "-c")
            line.goal = std::max(line.goal, CommandLine::Goal::objects);
        else
            line.arguments.push_back({first.starts_with('-') && first != "-" ? kind_of_option(first)
                                                                             : kind_of_file(first, language),
                                      own, language});
    }
    if (line.words_of(Kind::source).empty() && line.words_of(Kind::other_input).empty())
        line.goal = CommandLine::Goal::something_else;
    return line;
}

}  // namespace udop::cc
