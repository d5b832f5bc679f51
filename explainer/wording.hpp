#pragma once

#include <string>
#include <vector>

#include "model/application.hpp"
#include "model/plan.hpp"
#include "model/planning/hardware.hpp"

// The phrases that explanations are made of.
namespace udop {

/// "12.3 ms", "2.5 h".
std::string seconds_text(double seconds);
/// "1 host", "2 hosts".
std::string count_text(long count, std::string_view noun);
inline constexpr std::size_t most_listed = 6;

/// "a, b and c", or for a long list its first few "and 12 more".
std::string list_text(std::vector<std::string> entries, std::string_view last_word = "and");
/// The same for a list of `count` entries, of which only the first `most_listed` need be given.
std::string list_text(std::vector<std::string> entries, std::size_t count,
                      std::string_view last_word = "and");

/// "host 3 (n004)", with its kind where it has no name.
std::string host_text(const Hardware& hardware, int host);
/// "a.out -> b.in".
std::string link_text(const Dataflow& flow, int link);
/// As a node's `kernel` key would pin it.
std::string kernel_text(const Application& app, int node, const Pattern& pattern);
/// "blur_c on 4 cores, split H 2 x W 2".
std::string pattern_text(const Application& app, int node, const Pattern& pattern);
/// "cores 0-3 of host 1 (n002)". The workers' hosts are the plan's.
std::string place_text(const Hardware& hardware, const Plan& plan, int node);
/// "measured", "estimated" or "given".
std::string_view source_text(const Cost& cost);

/// What each worker of the kernel, which is null for a built-in node, takes: "core", "GPU".
const char* seat_name(const Kernel* kernel);

}  // namespace udop
