#pragma once

#include <filesystem>

#include "cltrace/report/pictures.hpp"

namespace udop::cltrace {

struct Options {
    std::filesystem::path folder = "cltrace";
    std::filesystem::path trace;  ///< To analyse in place of a run.
    std::vector<std::string> program;
    bool any_device = false;
    bool without_lines = false;
    bool is_quiet = false;
    std::string fold = "auto";
    std::vector<double> slowness;
    PictureOptions pictures;
};

}  // namespace udop::cltrace
