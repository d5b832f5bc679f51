#pragma once

#include <cstdlib>
#include <string_view>

// Each gives a parser any bytes. A refusal is fine; another exception, a hang or a sanitizer's report is a fault.
namespace udop::fuzz {

void annotations(std::string_view text);
void signatures(std::string_view text);
void expression(std::string_view text);
void graph(std::string_view text);
void cluster(std::string_view text);
void npy(std::string_view bytes);
void csv(std::string_view text);
void trace(std::string_view bytes);

inline void require(bool promise) {
    if (!promise) std::abort();
}

}  // namespace udop::fuzz
